// A surface of triangles, as CAD programs and city models give them.
#pragma once

#include <stdint.h>

#include "core/base/pool.h"
#include "core/base/vector.h"

typedef struct txf_mesh {
    double (*vertices)[3];
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    double (*patches)[3][3]; // triangles that shut its openings, and are no walls themselves
    int patch_count;
} txf_mesh;

txf_bounds txf_mesh_bounds(const txf_mesh *mesh);

// Makes one of vertices that coincide, and of triangles that do. Then it patches each opening, as
// docs/geometry.md describes. The mesh must have z up.
bool txf_mesh_mend(txf_mesh *mesh, txf_pool *pool, txf_error *error);
