// A running solver's flow and plume as a volume. Each device thins out its own block, so little travels.
#pragma once

#include "core/flow/solver.h"
#include "core/view/volume.h"

// Start with the first four, and zeros.
typedef struct txf_glimpse {
    const txf_solver *solver;
    txf_grid grid;
    double speed_unit;
    txf_field *tracer; // a statistic to take in place of the concentration, or NULL

    txf_box own; // the grid's points in this block
    txf_field *field;
    txf_kernel *kernel;
    txf_transfer *transfer;
} txf_glimpse;

// The rest of what it needs. txf_glimpse_take calls it the first time.
bool txf_glimpse_prepare(txf_glimpse *glimpse, txf_error *error);

// Every rank calls it, with a volume that has the grid or else no points yet. If one fails, all do, and the
// ranks can go on with a new txf_error.
bool txf_glimpse_take(txf_glimpse *glimpse, txf_volume *volume, txf_error *error);

void txf_glimpse_free(txf_glimpse *glimpse);
