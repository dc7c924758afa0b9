// Heights on a grid along the world's axes, in metres.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

typedef struct txf_raster {
    double corner[2]; // the outer one of the first pixel
    double pixel[2];  // from one column to the next, and one row to the next: negative from north to south
    int columns, rows;
    float *heights; // NaN where there are no data
} txf_raster;

// That of the pixel under a point, or NaN.
double txf_raster_at(const txf_raster *raster, const double point[2]);

// Bilinear, in a raster with no holes. Beyond its edges it goes on level.
double txf_raster_smoothly_at(const txf_raster *raster, const double point[2]);

// Of the pixels that are higher than `least`, with their heights.
txf_bounds txf_raster_bounds(const txf_raster *raster, double least);

// The pixels that are higher than `least`.
size_t txf_raster_count(const txf_raster *raster, double least);

// Spreads the heights around each hole smoothly over it. Some pixel must have one.
bool txf_raster_fill_holes(txf_raster *raster, txf_error *error);

// Whether it looks like the heights of buildings, and not like the elevation of the ground.
bool txf_raster_shows_roofs(const txf_raster *raster, double tallest_likely);
