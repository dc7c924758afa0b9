// Meshes from files. mesh_assimp.c implements this, or without_assimp.c in a build that has none.
#pragma once

#include "core/base/file.h"
#include "core/geometry/mesh.h"

// The file's triangles in its own units and axes, wherever its scene puts them. Call it through txf_offline.
txf_mesh *txf_mesh_read(const char *path, txf_pool *pool, txf_error *error);

static inline bool txf_is_mesh_file(const char *path) {
    return txf_path_ends_in(path, (const char *[]){"stl", "obj", "ply", "gltf", "glb", NULL});
}

// glTF prescribes that y is up. The other formats say nothing.
static inline bool txf_is_gltf(const char *path) {
    return txf_path_ends_in(path, (const char *[]){"gltf", "glb", NULL});
}

// Vertices in single precision that lie this far from 0 are rounded by up to 4 mm, if they are in metres.
#define TXF_FAR_FOR_FLOATS 65536.0

// A file's bytes with `origin` taken from every vertex, so that assimp's floats hold the rest exactly.
// Returns NULL if the format stores floats anyway. The caller frees it.
char *txf_mesh_recentre(const char *path, const double origin[3], size_t *size, txf_error *error);

// The translations of a glTF file's nodes that are far from 0, in doubles and sorted for
// txf_gltf_exact_translation.
typedef struct txf_translations {
    double (*list)[3];
    size_t count;
} txf_translations;

txf_translations txf_gltf_translations(const char *path, txf_pool *pool, txf_error *error);

// Replaces a translation that has been rounded to floats by the file's own.
void txf_gltf_exact_translation(const txf_translations *translations, double translation[3]);
