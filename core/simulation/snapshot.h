// The values of a benchmark's fields in host memory, by which back ends are compared cell by cell.
#pragma once

#include "core/base/box.h"
#include "core/base/pool.h"

typedef struct txf_snapshot_part {
    const char *name;
    txf_box box;
    int channels;
    float *values;
    struct txf_snapshot_part *next;
} txf_snapshot_part;

// Start from {0}, and free the pool.
typedef struct txf_snapshot {
    txf_pool pool;
    txf_snapshot_part *first, *last;
    const char *origin; // of a baseline, for messages; NULL stands for "on cpu"
} txf_snapshot;

// Returns room for the box's values.
float *txf_snapshot_add(txf_snapshot *snapshot, const char *name, txf_box box, int channels,
                        txf_error *error);

typedef struct txf_difference {
    double l2;      // relative, over all values
    double largest; // of one value, over the baseline's largest; infinite for a NaN
    char where[256];
} txf_difference;

// With `one_scale` all parts are measured against the largest value of any, and else each against its own.
txf_difference txf_snapshot_difference(const txf_snapshot *snapshot, const txf_snapshot *baseline,
                                       bool one_scale);

// A `largest` that rounding alone stays far below. A half has 11 bits, and a velocity is a small difference
// of them.
static inline double txf_rounding_tolerance(bool in_halves) { return in_halves ? 0.1 : 1e-3; }
