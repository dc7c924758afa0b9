// A lattice downsampled for viewing. In this folder, lengths are in cells and along the lattice's axes.
#pragma once

#include "core/base/error.h"
#include "core/geometry/frame.h"

// It has the cells whose coordinates are multiples of the stride.
typedef struct txf_grid {
    txf_box box; // from 0
    int stride;
} txf_grid;

// The longest side of a 3D texture that old GPUs take, and the limit on a grid read from a run.
enum { TXF_DEFAULT_MAX_SIDE = 512, TXF_MAX_VIEW_POINTS = 32000000 };

txf_grid txf_grid_of(const txf_frame *frame, int stride);

// The finest grid within both limits whose stride is a multiple of `unit`.
txf_grid txf_grid_for(const txf_frame *frame, int unit, double max_points, int max_side);

static inline double txf_grid_position(const txf_grid *grid, int point) { return point * grid->stride + 0.5; }

// The bounds of a box's points, padded by half a stride.
txf_bounds txf_grid_bounds(const txf_grid *grid, txf_box box);

typedef struct txf_point_values {
    float scalar;      // the concentration, or another quantity, in SI units
    float velocity[3]; // m/s
} txf_point_values;

typedef struct txf_volume {
    txf_grid grid;
    txf_point_values *points; // in array order
} txf_volume;

// With zeros. The caller frees the points.
bool txf_volume_create(txf_volume *volume, txf_grid grid, txf_error *error);

// Trilinear interpolation, clamped at the edges.
txf_point_values txf_volume_at(const txf_volume *volume, const double position[3]);
// Overwrites the points of a volume that lie in a box of another one's cells, which may be of another level.
void txf_volume_paste(txf_volume *volume, const txf_frame *frame, const txf_volume *part,
                      const txf_frame *part_frame, txf_box box);

// The points of a grid that lie in a box of another frame's cells.
txf_box txf_grid_points_in(const txf_grid *grid, const txf_frame *frame, const txf_frame *other, txf_box box);

double txf_speed_of(txf_point_values values);

// The minimum and maximum scalar, and the maximum speed. The ranges always include 0.
typedef struct txf_extremes {
    double min, max, max_speed;
} txf_extremes;

txf_extremes txf_volume_extremes(const txf_volume *volume);

// The bounding box of the points whose scalar is above a limit.
txf_box txf_volume_above(const txf_volume *volume, double limit);
