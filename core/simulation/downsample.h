// A running solver's flow and plume as a volume. Each device thins out its own block, so little travels.
#pragma once

#include "core/solver/solver.h"
#include "core/view/volume.h"

// Start with the first four, and zeros.
typedef struct txf_downsample {
    const txf_solver *solver;
    txf_grid grid;
    double speed_unit;
    const char *tracer; // the name of the field to take the concentration from

    txf_box own; // the grid's points in this block
    txf_registry registry;
    txf_field *field;
    txf_pass *pass;
    txf_transfer *transfer;
} txf_downsample;

// The rest of what it needs. txf_downsample_take calls it the first time.
bool txf_downsample_prepare(txf_downsample *downsample, txf_error *error);

// Every rank calls it, with a volume that has the grid or else no points yet. Only rank 0's gets any. If one
// fails, all do, and the ranks can go on with a new txf_error.
bool txf_downsample_take(txf_downsample *downsample, txf_volume *volume, txf_error *error);

void txf_downsample_free(txf_downsample *downsample);
