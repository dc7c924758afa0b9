// What the benchmarks time. Each trial checks the result of what it timed, and a wrong one is a failure.
#pragma once

#include "core/simulation/copy_baseline.h"
#include "core/solver/flow.h"

// The production collision on a periodic box.
txf_setup txf_benchmark_setup(int x, int y, int z);

enum { TXF_SECTION_STEPS = 50 };

typedef struct txf_benchmark {
    const txf_subdomain *subdomain;
    const txf_communicator *together; // NULL for the site's ranks
    txf_exchange_times *meter;        // this and `warm` as in txf_job
    bool warm;
    bool with_copy; // time a copy of the flow's state too: a kernel on a GPU, and memcpy on the host
    float *section; // NULL, or SAMPLE_CHANNELS floats for each cell of txf_benchmark_section after
                    // TXF_SECTION_STEPS
} txf_benchmark;

// The upright slice through the middle of the block, along x.
txf_box txf_benchmark_section(const txf_subdomain *subdomain);

typedef struct txf_benchmark_result {
    txf_timing timing; // of the flow
    txf_rate flow, copy;
    double share;  // of the copy's bandwidth, that the flow reaches
    int64_t steps; // all that were taken
    double wrong;  // the wave's error after them, as a share of its amplitude
} txf_benchmark_result;

// The flow alone, on a txf_benchmark_setup. It is a shear wave, whose decay is known, with a little noise.
txf_benchmark_result txf_benchmark_wave(const txf_benchmark *trial, txf_error *error);

// A step of the job is `stride` steps of the flow.
txf_benchmark_result txf_benchmark_flow(const txf_benchmark *trial, txf_job job, const txf_flow *flow,
                                        int stride, txf_error *error);
