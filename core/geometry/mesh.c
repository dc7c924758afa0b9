#include "core/geometry/mesh.h"

txf_bounds txf_mesh_bounds(const txf_mesh *mesh) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        txf_bounds_add(&bounds, mesh->vertices[mesh->triangles[i / 3][i % 3]]);
    return bounds;
}
