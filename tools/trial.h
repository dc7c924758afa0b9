// What the benchmarks time. Each trial checks the result of what it timed, and a wrong one is a failure.
#pragma once

#include "core/flow/site.h"
#include "tools/ceiling.h"

// The production collision on a periodic box.
txf_setup txf_trial_setup(int x, int y, int z);

enum { TXF_SECTION_STEPS = 50 };

typedef struct txf_trial {
    const txf_site *site;
    const txf_communicator *together; // NULL for the site's ranks
    txf_meter *meter;                 // this and `warm` as in txf_job
    bool warm;
    bool with_copy; // time a copy of the flow's state too: a kernel on a GPU, and memcpy on the host
    float *
        section; // NULL, or SAMPLE_CHANNELS floats for each cell of txf_trial_section after TXF_SECTION_STEPS
} txf_trial;

// The upright slice through the middle of the block, along x.
txf_box txf_trial_section(const txf_site *site);

typedef struct txf_outcome {
    txf_timing timing; // of the flow
    txf_rate flow, copy;
    double share;  // of the copy's bandwidth, that the flow reaches
    int64_t steps; // all that were taken
    double wrong;  // the wave's error after them, as a share of its amplitude
} txf_outcome;

// The flow alone, on a txf_trial_setup. It is a shear wave, whose decay is known, with a little noise.
txf_outcome txf_trial_wave(const txf_trial *trial, txf_error *error);

// All that a run of the site's setup does, once its wind is up and its sources and means have begun. It must
// not diverge.
txf_outcome txf_trial_case(const txf_trial *trial, txf_error *error);

// The seconds to move what crosses the block's floor, one way and the other, with nothing else going on.
typedef struct txf_trip {
    double bytes, readback, upload;
} txf_trip;

txf_trip txf_trial_transfer(const txf_site *site, txf_error *error);
