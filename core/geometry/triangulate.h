// Triangles from a polygon in 3D, by ear clipping.
#pragma once

#include "core/geometry/mesh.h"

enum { TXF_MAX_POLYGON_POINTS = 2000 }; // since the time grows faster than their number

// Appends the triangles to a mesh, which has room for as many as the polygon has points, and two more for
// each ring. The points are the mesh's vertices from `first` on: the outer ring, and then the holes.
bool txf_triangulate(txf_mesh *mesh, uint32_t first, const int *ring_sizes, int ring_count, txf_error *error);
