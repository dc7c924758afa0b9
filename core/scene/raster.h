// Heights on a north-up grid in the world's metres.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct txf_raster {
    double west, north; // the edges of the first pixel
    double pixel[2];    // its sides, east and south
    int columns, rows;
    float *heights; // NaN where there are no data
} txf_raster;

// That of the pixel under a point, or NaN.
static inline double txf_raster_at(const txf_raster *raster, const double point[2]) {
    double column = (point[0] - raster->west) / raster->pixel[0],
           row = (raster->north - point[1]) / raster->pixel[1];
    bool inside = column >= 0 && column < raster->columns && row >= 0 && row < raster->rows;
    return inside ? (double)raster->heights[(size_t)row * (size_t)raster->columns + (size_t)column]
                  : (double)NAN;
}
