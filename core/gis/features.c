#include "core/gis/features.h"

#include <string.h>

enum { MAX_POINTS = 1 << 26 };

bool txf_features_add_point(txf_features *features, const double point[3], txf_error *error) {
    if (features->point_count == MAX_POINTS)
        return txf_fail(error, TXF_BAD_INPUT,
                        "the outlines have more than the limit of %d points; choose fewer with 'where'",
                        MAX_POINTS);
    double(*points)[3] =
        txf_pool_grow(&features->pool, features->points, features->point_count, sizeof *points, error);
    if (!points) return false;
    features->points = points;
    memcpy(points[features->point_count++], point, sizeof *points);
    return true;
}

bool txf_features_add_ring(txf_features *features, bool hole, txf_error *error) {
    const txf_ring *last = features->ring_count ? &features->rings[features->ring_count - 1] : NULL;
    txf_ring ring = {.first = last ? last->first + last->count : 0, .hole = hole};
    ring.count = features->point_count - ring.first;
    bool sound = ring.count >= 3;
    for (int i = 0; sound && i < ring.count; i++) sound = txf_norm(features->points[ring.first + i]) < 1e12;
    txf_ring *rings =
        sound ? txf_pool_grow(&features->pool, features->rings, features->ring_count, sizeof ring, error)
              : NULL;
    if (rings) {
        features->rings = rings;
        rings[features->ring_count++] = ring;
    } else {
        features->point_count = ring.first;
    }
    return rings != NULL;
}

bool txf_features_add(txf_features *features, txf_feature feature, txf_error *error) {
    feature.first_ring = features->count ? features->list[features->count - 1].end_ring : 0;
    feature.end_ring = features->ring_count;
    if (feature.first_ring == feature.end_ring) return false;
    txf_feature *list =
        txf_pool_grow(&features->pool, features->list, features->count, sizeof feature, error);
    if (!list) return false;
    features->list = list;
    list[features->count++] = feature;
    return true;
}

int txf_polygon_end(const txf_features *features, int first_ring) {
    int end = first_ring + 1;
    while (end < features->ring_count && features->rings[end].hole) end++;
    return end;
}

static void ring_normal(const txf_features *features, const txf_ring *ring, double normal[3]) {
    txf_polygon_normal(features->points[ring->first], ring->count, normal);
}

double txf_rings_area(const txf_features *features, int first, int end) {
    double area = 0, normal[3];
    for (const txf_ring *ring = features->rings + first; ring < features->rings + end; ring++) {
        ring_normal(features, ring, normal);
        area += (ring->hole ? -0.5 : 0.5) * fabs(normal[2]);
    }
    return area;
}

size_t txf_rings_points(const txf_features *features, int first, int end) {
    const txf_ring *last = &features->rings[end - 1];
    return (size_t)(last->first + last->count - features->rings[first].first);
}

txf_bounds txf_rings_bounds(const txf_features *features, int first, int end) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    const txf_ring *last = &features->rings[end - 1];
    for (int i = features->rings[first].first; i < last->first + last->count; i++)
        txf_bounds_add(&bounds, features->points[i]);
    return bounds;
}

// A footprint may be draped over a slope, but only a 3D model has an upright face.
static bool has_wall(const txf_features *features, const txf_feature *feature) {
    for (int i = feature->first_ring; i < feature->end_ring; i++) {
        double normal[3];
        ring_normal(features, &features->rings[i], normal);
        if (fabs(normal[2]) < 0.1 * txf_norm(normal) &&
            txf_norm(normal) > 0.01 * pow(txf_bounds_side(&feature->bounds, 2), 2))
            return true;
    }
    return false;
}

void txf_features_measure(txf_features *features, int first, bool may_be_solid) {
    bool any_wall = false;
    for (txf_feature *f = features->list + first; f < features->list + features->count; f++) {
        f->bounds = txf_rings_bounds(features, f->first_ring, f->end_ring);
        f->area = txf_rings_area(features, f->first_ring, f->end_ring);
        f->is_solid = may_be_solid && has_wall(features, f);
        any_wall |= f->is_solid && txf_polygon_end(features, f->first_ring) == f->end_ring;
    }
    // Where a wall is a feature of its own, so is each roof and floor.
    for (txf_feature *f = features->list + first; any_wall && f < features->list + features->count; f++)
        f->is_solid |= !f->source->is_model && f->height.value == 0 && f->levels == 0;
}
