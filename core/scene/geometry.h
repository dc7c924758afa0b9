// The solids of a case, in the world's coordinates, and the cells that they fill.
#pragma once

#include <stdint.h>

#include "core/base/pool.h"
#include "core/scene/frame.h"
#include "core/scene/raster.h"
#include "core/scene/voxel_file.h"

// One side of an outline. An outline's edges may be in any order, and those of its holes among them.
typedef struct txf_edge {
    double from[2], to[2];
} txf_edge;

typedef enum txf_shape_kind { TXF_PRISM, TXF_CYLINDER, TXF_SPHERE, TXF_HEIGHTS } txf_shape_kind;

typedef struct txf_shape {
    txf_shape_kind kind;
    double lo[3], hi[3]; // its bounds. A prism reaches from lo[2] to hi[2].
    const txf_edge *edges;
    int edge_count;
    double centre[3], radius; // of a sphere, or a cylinder's base
    double axis[3], length;   // from that base; the axis is a unit vector
    const txf_raster *raster;
} txf_shape;

// Start from {0}. Shapes may overlap.
typedef struct txf_geometry {
    txf_shape *shapes;
    int shape_count;
    txf_voxel_file *voxels; // of a prepared case, or NULL
    int buildings;
    double tallest;
} txf_geometry;

// The edges must live as long as the pool.
bool txf_geometry_add_prism(txf_geometry *geometry, txf_pool *pool, const txf_edge *edges, int edge_count,
                            double base, double top, txf_error *error);
// A prism on four corners, in order around it.
bool txf_geometry_add_block(txf_geometry *geometry, txf_pool *pool, const double corners[8], double base,
                            double top, txf_error *error);
// A cylinder or a sphere. Its bounds need not be set.
bool txf_geometry_add_round(txf_geometry *geometry, txf_pool *pool, txf_shape shape, txf_error *error);

// All that lies under a raster, which must live as long as the pool.
bool txf_geometry_add_heights(txf_geometry *geometry, txf_pool *pool, const txf_raster *raster,
                              txf_error *error);

static inline bool txf_geometry_is_empty(const txf_geometry *geometry) {
    return !geometry->shape_count && !geometry->voxels;
}

// Whether a point lies inside the shapes, deeper than `margin`.
bool txf_geometry_encloses(const txf_geometry *geometry, const double point[3], double margin);

// The bounds of all shapes along the frame's axes, in metres from the world's origin.
void txf_geometry_bounds(const txf_geometry *geometry, const txf_frame *frame, double lo[3], double hi[3]);

// Writes 1 for each cell of the box whose centre is in a solid, and 0 for the others.
bool txf_geometry_voxelize(const txf_geometry *geometry, const txf_frame *frame, txf_box box, uint8_t *solid,
                           txf_error *error);
