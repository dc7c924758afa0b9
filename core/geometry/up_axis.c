// Which axis of a mesh points up.
#include <string.h>

#include "core/geometry/mesh.h"

// Along the right axis, all floors lie in the lowest plane and all walls stand on it. Returns the share of
// the one or of the other that does, by area: a mesh may have no floors, or walls of many triangles.
static double grounded_share(const txf_mesh *mesh, const txf_bounds *bounds, int axis, double ground) {
    double margin = 0.02 * txf_bounds_side(bounds, axis);
    double projected = 0, floors = 0, walls = 0, standing = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const double *a = mesh->vertices[mesh->triangles[i][0]], *b = mesh->vertices[mesh->triangles[i][1]],
                     *c = mesh->vertices[mesh->triangles[i][2]];
        double normal[3];
        txf_normal(a, b, c, normal);
        double area = txf_norm(normal);
        int low = (fabs(a[axis] - ground) <= margin) + (fabs(b[axis] - ground) <= margin) +
                  (fabs(c[axis] - ground) <= margin);
        bool is_wall = fabs(normal[axis]) < 0.1 * area;
        projected += fabs(normal[axis]);
        floors += low == 3 ? fabs(normal[axis]) : 0;
        walls += is_wall ? area : 0;
        standing += is_wall && low ? area : 0;
    }
    return fmax(projected > 0 ? fmin(2 * floors / projected, 1) : 0, walls > 0 ? standing / walls : 0);
}

// A town is flat, and a tower is about as deep as it is wide. A sheet is no town.
static bool is_flat_along(const txf_bounds *bounds, int axis) {
    double height = txf_bounds_side(bounds, axis);
    return height > 0 && 3 * height < fmin(txf_bounds_side(bounds, (axis + 1) % 3),
                                           txf_bounds_side(bounds, (axis + 2) % 3));
}

int txf_mesh_find_up(const txf_mesh *mesh, int usual, bool *certain) {
    static const double MARGIN = 0.25;
    txf_bounds bounds = txf_mesh_bounds(mesh);
    double shares[3];
    for (int axis = 0; axis < 3; axis++) shares[axis] = grounded_share(mesh, &bounds, axis, bounds.lo[axis]);
    // A profile that is extruded along y, such as an arch, is as level at one end as at the other.
    bool has_skyline = grounded_share(mesh, &bounds, 1, bounds.hi[1]) < 0.9;
    int best = usual;
    for (int axis = 2; axis >= 0; axis--)
        if (shares[axis] > shares[best] + MARGIN &&
            (is_flat_along(&bounds, axis) || (axis == 1 && (has_skyline || shares[best] < 0.5))) &&
            !is_flat_along(&bounds, usual))
            best = axis;
    *certain = best != usual && is_flat_along(&bounds, best);
    // Terrain has no floors, and a lone box has them along every axis.
    bool y_is_flat =
        is_flat_along(&bounds, 1) && txf_bounds_side(&bounds, 1) > 0.01 * txf_bounds_side(&bounds, 2);
    return best == usual && y_is_flat && shares[1] > shares[usual] - MARGIN ? 1 : best;
}

void txf_turn_upright(int up, double point[3]) {
    const double *p = point, turned[3][3] = {{-p[2], p[1], p[0]}, {p[0], -p[2], p[1]}, {p[0], p[1], p[2]}};
    memcpy(point, turned[up], sizeof turned[up]);
}
