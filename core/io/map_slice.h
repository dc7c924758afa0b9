// A map slice: the statistics at a height above the ground, gathered from all subdomains.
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

// An `instant` is a snapshot, which has only the speed and the concentration.
bool txf_map_slice_gather(txf_map_slice *slice, const txf_model *model, const txf_solver *solver,
                          double height, bool instant, const bool wanted[TXF_STATISTICS], txf_error *error);
void txf_map_slice_free(txf_map_slice *slice);

typedef enum txf_surface { TXF_OUTSIDE, TXF_BUILDING, TXF_AIR } txf_surface;

// What is at a place in the world, and where that is on the lattice.
txf_surface txf_map_slice_surface(const txf_map_slice *slice, const double world[2], double at[3]);

// Bilinear interpolation among the fluid columns around a point in the air. NaN if its own column is NaN.
double txf_map_slice_value(const txf_map_slice *slice, const float *values, const double at[3]);
