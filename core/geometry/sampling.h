// Sampling solids on a regular grid: the cells' centres, or several points in each cell.
#pragma once

#include "core/geometry/frame.h"
#include "core/geometry/geometry.h"

typedef struct txf_sample_grid {
    const txf_frame *frame;
    int scale[3]; // samples in a cell, along each axis
    txf_box box;  // the samples that are taken, counted from the domain's corner
} txf_sample_grid;

static inline txf_sample_grid txf_cell_centres(const txf_frame *frame) {
    return (txf_sample_grid){frame, {1, 1, 1}, txf_frame_box(frame)};
}

// The samples within some cells.
txf_box txf_samples_in(const txf_sample_grid *grid, txf_box cells);

// The samples within bounds in the world that are lifted by that many metres.
txf_box txf_samples_near(const txf_sample_grid *grid, const txf_bounds *bounds, double lift);

// The first sample at or beyond a coordinate in cells, within the grid.
int txf_sample_from(const txf_sample_grid *grid, int axis, double coordinate);

// A sample's place in the world.
void txf_sample_position(const txf_sample_grid *grid, const int sample[3], double world[3]);

// Scan conversion of a prism's outline: visits each column of samples inside it.
bool txf_scan_outline(const txf_sample_grid *grid, const txf_shape *prism,
                      void (*visit)(void *context, int x, int y), void *context, txf_error *error);

// Where a triangle crosses the link from a sample to the next along an axis.
typedef struct txf_intersection {
    int sample[3], axis; // all that lies beyond the grid crosses the link through that face
    int run;             // the number of samples, from this one up, whose links it crosses alike
    double at;           // along the axis, with sample i at i
    const double *normal;
} txf_intersection;

typedef struct txf_triangle_scan {
    const txf_sample_grid *grid;
    bool merges_runs; // otherwise each run is 1
    void (*visit)(void *context, const txf_intersection *intersection);
    void *context;
} txf_triangle_scan;

// The corners are in the world, and are lifted by that many metres.
void txf_scan_triangle(const txf_triangle_scan *scan, const double *const corners[3], double lift);

// All the triangles of a mesh, but not its patches.
void txf_scan_mesh(const txf_triangle_scan *scan, const txf_mesh *mesh, double lift);
