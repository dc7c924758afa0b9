// Downsamples a running solver's flow and concentration to a volume, on each device to keep readback small.
#pragma once

#include "core/solver/solver.h"
#include "core/view/volume.h"

// Set the first four members, and zero the rest.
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

// Creates the field, the pass and the transfer. txf_downsample_take calls it if need be.
bool txf_downsample_prepare(txf_downsample *downsample, txf_error *error);

// Gathers the volume on rank 0. It must have this grid, or no points yet. Collective: if one rank fails, all
// do, and they can continue with a new txf_error.
bool txf_downsample_take(txf_downsample *downsample, txf_volume *volume, txf_error *error);

void txf_downsample_free(txf_downsample *downsample);
