// Timing a case.
#pragma once

#include "core/simulation/benchmark.h"
#include "core/simulation/context.h"

// All that a run of the subdomain's setup does, once its wind is up and its sources and means have begun. It
// must not diverge.
txf_benchmark_result txf_benchmark_case(const txf_benchmark *trial, txf_context *context, txf_error *error);
