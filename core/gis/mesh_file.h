// Meshes from files. mesh_assimp.c implements this, or without_assimp.c in a build that has none.
#pragma once

#include "core/base/file.h"
#include "core/solid/mesh.h"

// The file's triangles in its own units and axes, wherever its scene puts them. Call it through txf_offline.
txf_mesh *txf_mesh_read(const char *path, txf_pool *pool, txf_error *error);

static inline bool txf_is_mesh_file(const char *path) {
    return txf_path_ends_in(path, (const char *[]){"stl", "obj", "ply", "gltf", "glb", NULL});
}

// glTF prescribes it. The other formats say nothing.
static inline bool txf_mesh_has_y_up(const char *path) {
    return txf_path_ends_in(path, (const char *[]){"gltf", "glb", NULL});
}

// A town is flat, and a tower is about as deep as it is wide. A slab that stands on its edge is neither.
static inline bool txf_seems_to_lie_down(const txf_bounds *bounds) {
    double x = txf_bounds_side(bounds, 0), y = txf_bounds_side(bounds, 1), z = txf_bounds_side(bounds, 2);
    return y > 0.01 * z && 3 * y < fmin(x, z);
}
