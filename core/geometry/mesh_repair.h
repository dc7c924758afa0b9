// Welding a mesh, and filling its holes.
#pragma once

#include "core/geometry/mesh.h"

// Makes one of vertices that coincide, and of triangles that do. Then it patches each opening, as
// docs/geometry.md describes. The mesh must have z up.
bool txf_mesh_repair(txf_mesh *mesh, txf_pool *pool, txf_error *error);
