// Timing the flow on a periodic lattice, and a plain copy of its fields.
#pragma once

#include "cluster/cluster.h"
#include "core/flow/flow.h"

// The production collision on a periodic box.
txf_setup txf_timing_setup(int x, int y, int z);

typedef struct txf_trial {
    const txf_site *site;
    const txf_communicator *together; // ranks that start and stop as one; NULL for those of the site
    txf_meter *meter;                 // the one that the site's team adds to, or NULL
    bool warm;                        // the device has just been busy, so its clock is up
    bool copies;                      // a kernel that only copies the state takes the flow's place
} txf_trial;

enum { TXF_TIMINGS = 7 };

// Seconds a step.
typedef struct txf_timing {
    double median, least, most;
    txf_meter parts; // of the median, as a mean over the ranks
    int64_t steps;   // all that were taken
    double wrong;    // the flow's error after them, as a share of its amplitude
} txf_timing;

// The flow is a shear wave, whose decay is known. A wrong result is a failure.
txf_timing txf_trial_run(const txf_trial *trial, txf_error *error);
