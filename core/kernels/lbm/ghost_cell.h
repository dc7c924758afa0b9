// Which boundaries of the domain a ghost cell lies beyond.
#pragma once

#include "core/kernels/common/parameters.h"

// On each axis: the boundary's flag (FLUID if none, or periodic), and the offset back into the domain.
STRUCT(Ghost) {
    float x, y, z;
    int dx, dy, dz;
};

FN float boundary_flag(int position, float cells, float low, float high) {
    return position < 0 ? low : FLOAT(position) >= cells ? high : FLUID;
}

FN int inward_step(int position, float face) { return face == FLUID ? 0 : position < 0 ? 1 : -1; }

FN Ghost locate_ghost(Cell cell, Boundaries bc) {
    Ghost b;
    b.x = boundary_flag(cell.x, bc.cells_x, bc.x_min, bc.x_max);
    b.y = boundary_flag(cell.y, bc.cells_y, bc.y_min, bc.y_max);
    b.z = boundary_flag(cell.z, bc.cells_z, bc.z_min, bc.z_max);
    b.dx = inward_step(cell.x, b.x);
    b.dy = inward_step(cell.y, b.y);
    b.dz = inward_step(cell.z, b.z);
    return b;
}
