// Where a ghost cell stands with respect to the faces of the domain.
#pragma once

#include "core/kernels/common/parameters.h"

// The kind of the face that a cell is beyond on each axis (FLUID if none, or if the face is periodic), and
// the way from there back into the domain.
STRUCT(Beyond) {
    float x, y, z;
    int dx, dy, dz;
};

FN float face_beyond(int position, float cells, float low, float high) {
    return position < 0 ? low : FLOAT(position) >= cells ? high : FLUID;
}

FN int way_in(int position, float face) { return face == FLUID ? 0 : position < 0 ? 1 : -1; }

FN Beyond beyond_faces(Cell cell, Boundaries faces) {
    Beyond b;
    b.x = face_beyond(cell.x, faces.cells_x, faces.x_min, faces.x_max);
    b.y = face_beyond(cell.y, faces.cells_y, faces.y_min, faces.y_max);
    b.z = face_beyond(cell.z, faces.cells_z, faces.z_min, faces.z_max);
    b.dx = way_in(cell.x, b.x);
    b.dy = way_in(cell.y, b.y);
    b.dz = way_in(cell.z, b.z);
    return b;
}
