// A cut through the statistics at a height above the ground, gathered from all blocks.
#pragma once

#include "core/io/reading.h"

// Only rank 0 has the arrays. Each has a value for every column, in array order.
typedef struct txf_map_slice {
    const txf_frame *frame;
    double height;
    bool instant;
    uint8_t *solid;
    float *statistics[TXF_STATISTICS]; // NULL for those that were not wanted
} txf_map_slice;

// An `instant` is the present state, which has only the speed and the concentration.
bool txf_map_slice_gather(txf_map_slice *cut, const txf_model *model, const txf_solver *solver, double height,
                          bool instant, const bool wanted[TXF_STATISTICS], txf_error *error);
void txf_map_slice_free(txf_map_slice *cut);

typedef enum txf_surface { TXF_OUTSIDE, TXF_BUILDING, TXF_AIR } txf_surface;

// What is at a place in the world, and where that is on the lattice.
txf_surface txf_map_slice_surface(const txf_map_slice *cut, const double world[2], double at[3]);

// Bilinear among the columns of air around a point that is in one. NaN if its own column has that.
double txf_map_slice_value(const txf_map_slice *cut, const float *values, const double at[3]);
