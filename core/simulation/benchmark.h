// Benchmarks of the flow. Each checks the result that it timed, and fails if that is wrong.
#pragma once

#include "core/simulation/copy_baseline.h"
#include "core/simulation/snapshot.h"
#include "core/solver/flow.h"

// A periodic box with the default collision and the Smagorinsky subgrid model.
txf_setup txf_benchmark_setup(int x, int y, int z);

enum { TXF_SNAPSHOT_STEPS = 50 };

typedef struct txf_benchmark {
    const txf_subdomain *subdomain;
    const txf_communicator *together; // the ranks that are timed as one; NULL for the subdomain's
    txf_exchange_times *meter;        // this and the next two as in txf_job
    bool warm, is_rough;
    bool with_copy; // time the copy baseline too
    txf_profile *profile;
    txf_snapshot *snapshot; // NULL, or gets the velocities after TXF_SNAPSHOT_STEPS
} txf_benchmark;

// Adds the velocity of every cell of a flow.
void txf_snapshot_add_flow(txf_snapshot *snapshot, const txf_flow *flow, txf_error *error);

typedef struct txf_benchmark_result {
    txf_timing timing; // of the flow
    txf_rate flow, copy;
    double share;      // the flow's bandwidth over the copy's
    int64_t steps;     // all that were taken
    double wave_error; // the shear wave's error after them, relative to its amplitude
} txf_benchmark_result;

// Times the flow alone, on a txf_benchmark_setup: a slightly perturbed shear wave, whose decay is known.
txf_benchmark_result txf_benchmark_wave(const txf_benchmark *bench, txf_error *error);

// Times a job, each step of which is `stride` steps of the flow.
txf_benchmark_result txf_benchmark_flow(const txf_benchmark *bench, txf_job job, const txf_flow *flow,
                                        int stride, txf_error *error);
