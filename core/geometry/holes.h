// Hole filling: a boundary loop of a mesh, and the triangles that close it.
#pragma once

#include "core/geometry/mesh.h"

typedef struct txf_hole {
    const double **ends; // two for each edge; the edges are in no order
    size_t count;
    txf_bounds piece; // of the surface that it belongs to
} txf_hole;

// A hole or a missing face gets a lid. The border of a piece of ground gets a skirt that hangs to the floor.
// That of a bent wall gets nothing.
bool txf_hole_patch(const txf_hole *loop, txf_mesh *mesh, txf_pool *pool, txf_error *error);
