// Speeds, and the one that they are held against: that of a plain copy.
#pragma once

#include "core/simulation/timing.h"

// In million lattice updates a second (MLUPS), of the whole domain.
typedef struct txf_rate {
    double median, least, most;
    double bytes;     // that an update must read and write
    double gigabytes; // of those, a second
} txf_rate;

txf_rate txf_rate_of(txf_timing timing, double updates, double bytes);

// Between two fields of one layout, there and back, so the first ends as it was unless the copy is wrong.
typedef struct txf_copy {
    txf_field *field, *spare;
    bool coarsen; // as the kernel that it is held against is
} txf_copy;

// On the job's device and ranks, which have that many cells in all.
txf_rate txf_copy_rate(txf_job job, const txf_copy *copy, double cells, txf_error *error);
