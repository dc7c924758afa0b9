// Update rates, and the copy baseline: the memory bandwidth of a plain copy, which bounds them.
#pragma once

#include "core/simulation/timing.h"

// In million lattice updates a second (MLUPS), of the whole domain.
typedef struct txf_rate {
    double median, min, max;
    double low, high; // the median's confidence interval
    double bytes;     // that an update must read and write
    double gigabytes; // the bandwidth, in GB/s
} txf_rate;

txf_rate txf_rate_of(txf_timing timing, double updates, double bytes);

// A ping-pong copy between two fields of one layout. The first ends unchanged unless the copy is wrong.
typedef struct txf_copy {
    txf_field *field, *spare;
    bool coarsen; // as in the kernel that it is compared with
} txf_copy;

// Times the copy on the job's device and ranks, which have `cells` in all.
txf_rate txf_copy_rate(txf_job job, const txf_copy *copy, double cells, txf_error *error);
