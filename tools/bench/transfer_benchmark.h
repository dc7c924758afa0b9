// Timing readback and upload between the device and the host.
#pragma once

#include "core/simulation/benchmark.h"

// The size of the halo of a block's bottom face, and the seconds to move it each way on an idle device.
typedef struct txf_transfer_times {
    double bytes, readback, upload;
} txf_transfer_times;

txf_transfer_times txf_benchmark_transfer(const txf_subdomain *subdomain, txf_error *error);
