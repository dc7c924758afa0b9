#include "core/geometry/holes.h"

#include <stdlib.h>
#include <string.h>

static const double SKIRT = 1e4; // m: deeper than any ground lies above the floor

static bool add_patch(txf_mesh *mesh, const double *a, const double *b, const double *c, txf_pool *pool,
                      txf_error *error) {
    double(*patches)[3][3] = txf_pool_grow(pool, mesh->patches, mesh->patch_count, sizeof *patches, error);
    if (!patches) return false;
    const double *corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) memcpy(patches[mesh->patch_count][i], corners[i], sizeof patches[0][0]);
    mesh->patches = patches;
    mesh->patch_count++;
    return true;
}

// How far it strays from the plane through its middle and two of its far points.
static double warp_of(const txf_hole *loop, const double middle[3]) {
    double arm[3] = {0}, normal[3] = {0}, warp = 0, offset[3], product[3];
    for (size_t i = 0; i < loop->count; i++) {
        txf_subtract(loop->ends[i], middle, offset);
        if (txf_norm(offset) > txf_norm(arm)) memcpy(arm, offset, sizeof arm);
    }
    for (size_t i = 0; i < loop->count; i++) {
        txf_subtract(loop->ends[i], middle, offset);
        txf_cross(arm, offset, product);
        if (txf_norm(product) > txf_norm(normal)) memcpy(normal, product, sizeof normal);
    }
    for (size_t i = 0; i < loop->count && txf_norm(normal) > 0; i++) {
        txf_subtract(loop->ends[i], middle, offset);
        warp = fmax(warp, fabs(txf_dot(offset, normal)) / txf_norm(normal));
    }
    return warp;
}

// Whether it goes around some ground, seen from above. The two sides of a crack cancel out.
static bool surrounds_ground(const txf_hole *loop, const txf_bounds *bounds, txf_error *error) {
    enum { LINES = 16 };
    double inside = 0, *crossings = txf_allocate(loop->count, sizeof *crossings, error);
    for (int line = 0; crossings && line < LINES; line++) {
        double y = bounds->lo[1] + (line + 0.5) / LINES * txf_bounds_side(bounds, 1);
        size_t count = 0;
        for (size_t i = 0; i < loop->count; i += 2)
            count += txf_crosses(loop->ends[i], loop->ends[i + 1], y, &crossings[count]);
        qsort(crossings, count, sizeof *crossings, txf_by_value);
        for (size_t i = 1; i < count; i += 2) inside += crossings[i] - crossings[i - 1];
    }
    free(crossings);
    return inside / LINES * txf_bounds_side(bounds, 1) > 0.01 * pow(txf_bounds_diagonal(bounds), 2);
}

bool txf_hole_patch(const txf_hole *loop, txf_mesh *mesh, txf_pool *pool, txf_error *error) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    double middle[3] = {0};
    for (size_t i = 0; i < loop->count; i++) {
        txf_bounds_add(&bounds, loop->ends[i]);
        for (int axis = 0; axis < 3; axis++) middle[axis] += loop->ends[i][axis] / (double)loop->count;
    }
    double size = txf_bounds_diagonal(&bounds), warp = warp_of(loop, middle);
    bool hole = size < 0.5 * txf_bounds_diagonal(&loop->piece);
    bool skirt = !hole && warp > 1e-4 * size && surrounds_ground(loop, &bounds, error),
         lid = hole || warp < 0.02 * size;
    for (size_t i = 0; i < loop->count && !error->status; i += 2) {
        const double *a = loop->ends[i], *b = loop->ends[i + 1];
        const double under_a[] = {a[0], a[1], a[2] - SKIRT}, under_b[] = {b[0], b[1], b[2] - SKIRT};
        if (skirt && add_patch(mesh, a, b, under_a, pool, error))
            add_patch(mesh, b, under_a, under_b, pool, error);
        else if (!skirt && lid)
            add_patch(mesh, a, b, middle, pool, error);
    }
    return error->status == TXF_OK;
}
