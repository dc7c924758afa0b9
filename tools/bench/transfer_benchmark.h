// Timing the way between the device and the host.
#pragma once

#include "core/simulation/benchmark.h"

// The seconds to move what crosses the block's floor, one way and the other, with nothing else going on.
typedef struct txf_transfer_times {
    double bytes, readback, upload;
} txf_transfer_times;

txf_transfer_times txf_benchmark_transfer(const txf_subdomain *subdomain, txf_error *error);
