// Timing a case.
#pragma once

#include "core/simulation/benchmark.h"
#include "core/simulation/context.h"

// Times all that the subdomain's setup runs, with its wind, sources and means active. It must not diverge.
txf_benchmark_result txf_benchmark_case(const txf_benchmark *bench, txf_context *context, txf_error *error);
