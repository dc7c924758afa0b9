#include "core/gis/building_shapes.h"

#include <string.h>

#include "core/base/sets.h"
#include "core/geometry/mesh_repair.h"
#include "core/geometry/triangulate.h"

typedef struct builder {
    const txf_features *features;
    const int *next; // the next feature of the same building, or -1
    txf_geometry *geometry;
    txf_pool *pool;
    txf_error *error;
} builder;

static bool add_prisms(const builder *b, const txf_feature *f) {
    const txf_features *features = b->features;
    for (int first = f->first_ring, end; first < f->end_ring; first = end) {
        end = txf_polygon_end(features, first);
        txf_edge *edges =
            txf_pool_allocate(b->pool, txf_rings_points(features, first, end), sizeof *edges, b->error);
        if (!edges) return false;
        int count = 0;
        for (const txf_ring *ring = features->rings + first; ring < features->rings + end; ring++)
            for (int i = 0; i < ring->count; i++) {
                const double *from = features->points[ring->first + i],
                             *to = features->points[ring->first + (i + 1) % ring->count];
                edges[count++] = (txf_edge){{from[0], from[1]}, {to[0], to[1]}};
            }
        if (!txf_geometry_add_prism(b->geometry, b->pool, edges, count, f->base, f->top, b->error))
            return false;
    }
    return true;
}

static bool add_faces(const builder *b, const txf_feature *f, double base, txf_mesh *mesh) {
    const txf_features *features = b->features;
    for (int first = f->first_ring, end; first < f->end_ring; first = end) {
        end = txf_polygon_end(features, first);
        int sizes[TXF_MAX_POLYGON_POINTS], rings = txf_min(end - first, TXF_MAX_POLYGON_POINTS);
        for (int i = 0; i < rings; i++) sizes[i] = features->rings[first + i].count;
        size_t start = mesh->vertex_count, count = txf_rings_points(features, first, end);
        memcpy(mesh->vertices + start, features->points + features->rings[first].first,
               count * sizeof *mesh->vertices);
        while (mesh->vertex_count < start + count) mesh->vertices[mesh->vertex_count++][2] -= base;
        if (!txf_triangulate(mesh, (uint32_t)start, sizes, rings, b->error)) return false;
    }
    return true;
}

// A building's z may be an elevation, so its lowest point is put on the ground. A bridge or a canopy keeps
// its height above the ground around it, as does all that is drawn above a ground at z = 0.
static bool add_mesh(const builder *b, int first) {
    const txf_feature *list = b->features->list;
    txf_bounds bounds = TXF_NO_BOUNDS;
    size_t points = 0, rings = 0;
    double ground = INFINITY;
    for (int i = first; i >= 0; i = b->next[i]) {
        txf_bounds_join(&bounds, &list[i].bounds);
        ground = fmin(ground,
                      list[i].is_raised || !list[i].source->is_model ? list[i].ground : list[i].bounds.lo[2]);
        points += txf_rings_points(b->features, list[i].first_ring, list[i].end_ring);
        rings += (size_t)(list[i].end_ring - list[i].first_ring);
    }
    bool is_raised = list[first].is_raised || (!list[first].source->is_model &&
                                               (txf_bounds_side(&bounds, 2) < 1 || fabs(ground) < 0.01));
    txf_mesh *mesh = txf_pool_allocate(b->pool, 1, sizeof *mesh, b->error);
    if (!mesh) return false;
    mesh->vertices = txf_pool_allocate(b->pool, points, sizeof *mesh->vertices, b->error);
    mesh->triangles = txf_pool_allocate(b->pool, points + 2 * rings, sizeof *mesh->triangles, b->error);
    for (int i = first; i >= 0 && !b->error->status; i = b->next[i])
        add_faces(b, &list[i], is_raised ? ground : bounds.lo[2], mesh);
    return !b->error->status && txf_mesh_repair(mesh, b->pool, b->error) &&
           (!mesh->triangle_count ||
            txf_geometry_add_mesh(b->geometry, b->pool, mesh, TXF_LOWEST_GROUND, b->error));
}

static bool add_building(const builder *b, int first) {
    const txf_feature *list = b->features->list;
    txf_geometry *geometry = b->geometry;
    list[first].source->buildings++;
    geometry->buildings++;
    for (int i = first; i >= 0; i = b->next[i]) {
        txf_building_source *source = list[i].source;
        int shapes = geometry->shape_count;
        geometry->entry = source->entry;
        source->parts += list[i].is_part;
        source->roofs += list[i].is_roof;
        source->solids += list[i].is_solid && i == first;
        if (list[i].is_solid ? i == first && !add_mesh(b, first) : !add_prisms(b, &list[i])) return false;
        txf_bounds added = txf_geometry_bounds(geometry, shapes, TXF_UNTURNED);
        txf_bounds_join(&source->bounds, &added);
    }
    return true;
}

bool txf_add_building_shapes(const txf_features *features, uint32_t *parents, txf_geometry *geometry,
                             txf_pool *pool, txf_error *error) {
    int count = features->count, *next = txf_allocate(2 * (size_t)count, sizeof *next, error);
    if (!next) return false;
    int *firsts = next + count; // of the building whose root a feature is
    for (int i = 0; i < count; i++) {
        firsts[i] = -1;

        features->list[i].source->bounds = TXF_NO_BOUNDS;
    }
    for (int i = count - 1; i >= 0; i--) {
        const txf_feature *f = &features->list[i];
        if (f->is_left_out) continue;
        int *first = &firsts[txf_set_root(parents, (uint32_t)i)];
        next[i] = *first;
        *first = i;
    }
    builder b = {features, next, geometry, pool, error};
    for (int i = 0; i < count && !error->status; i++)
        if (firsts[i] >= 0) add_building(&b, firsts[i]);
    free(next);
    return error->status == TXF_OK;
}
