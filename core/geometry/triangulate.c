#include "core/geometry/triangulate.h"

#include <string.h>

// One loop of vertices, seen along the axis that the polygon faces most.
typedef struct loop {
    txf_mesh *mesh;
    uint32_t *vertices;
    int count;
    int u, v; // the other axes, in the order that makes the outer ring run anticlockwise
} loop;

// Twice the area of a triangle; positive if it runs anticlockwise.
static double turn(const loop *l, uint32_t a, uint32_t b, uint32_t c) {
    const double *p = l->mesh->vertices[a], *q = l->mesh->vertices[b], *r = l->mesh->vertices[c];
    return (q[l->u] - p[l->u]) * (r[l->v] - p[l->v]) - (q[l->v] - p[l->v]) * (r[l->u] - p[l->u]);
}

static double distance(const loop *l, uint32_t a, uint32_t b) {
    double offset[3];
    txf_subtract(l->mesh->vertices[a], l->mesh->vertices[b], offset);
    return txf_norm(offset);
}

static uint32_t vertex_at(const loop *l, int i) { return l->vertices[(i + l->count) % l->count]; }

// Whether a segment from the loop's vertex to another starts into the polygon, and crosses none of the loop's
// edges.
static bool can_see(const loop *l, int i, uint32_t other) {
    uint32_t before = vertex_at(l, i - 1), own = vertex_at(l, i), after = vertex_at(l, i + 1);
    bool left_of_before = turn(l, before, own, other) > 0, left_of_after = turn(l, own, after, other) > 0;
    if (turn(l, before, own, after) > 0 ? !(left_of_before && left_of_after)
                                        : !(left_of_before || left_of_after))
        return false;
    for (int j = 0; j < l->count; j++) {
        uint32_t a = vertex_at(l, j), b = vertex_at(l, j + 1);
        if (turn(l, own, other, a) * turn(l, own, other, b) < 0 &&
            turn(l, a, b, own) * turn(l, a, b, other) < 0)
            return false;
    }
    return true;
}

typedef struct hole {
    double reach; // the least u of its points
    uint32_t first;
    int count, leftmost;
} hole;

// Joins a hole to the loop by an edge that is walked both ways. No hole that is still to come reaches farther
// left, so none lies across an edge that goes left.
static void bridge(loop *l, const hole *h) {
    uint32_t start = h->first + (uint32_t)h->leftmost;
    int best = 0;
    double shortest = INFINITY, area = 0;
    for (int i = 0; i < l->count; i++)
        if (l->mesh->vertices[l->vertices[i]][l->u] <= h->reach &&
            distance(l, l->vertices[i], start) < shortest && can_see(l, i, start)) {
            best = i;
            shortest = distance(l, l->vertices[i], start);
        }
    for (uint32_t i = 1; i + 1 < (uint32_t)h->count; i++)
        area += turn(l, h->first, h->first + i, h->first + i + 1);
    memmove(l->vertices + best + h->count + 2, l->vertices + best,
            (size_t)(l->count - best) * sizeof *l->vertices);
    for (int i = 0; i <= h->count; i++)
        l->vertices[best + 1 + i] =
            h->first + (uint32_t)((h->leftmost + h->count + (area > 0 ? -i : i)) % h->count);
    l->count += h->count + 2;
}

static bool is_ear(const loop *l, int i) {
    uint32_t a = vertex_at(l, i - 1), b = vertex_at(l, i), c = vertex_at(l, i + 1);
    if (distance(l, a, b) == 0) return true;
    if (turn(l, a, b, c) <= 0) return false;
    for (const uint32_t *p = l->vertices; p < l->vertices + l->count; p++)
        if (turn(l, a, b, *p) >= 0 && turn(l, b, c, *p) >= 0 && turn(l, c, a, *p) >= 0 &&
            distance(l, *p, a) > 0 && distance(l, *p, b) > 0 && distance(l, *p, c) > 0)
            return false;
    return true;
}

// A polygon that crosses itself may have no ear. Any corner then goes, which keeps the surface closed.
static void clip_ears(loop *l) {
    for (int i = 0, misses = 0; l->count >= 3; i %= l->count) {
        if (misses < l->count && !is_ear(l, i)) {
            i++;
            misses++;
            continue;
        }
        for (int corner = 0; corner < 3; corner++)
            l->mesh->triangles[l->mesh->triangle_count][corner] = vertex_at(l, i - 1 + corner);
        l->mesh->triangle_count++;
        memmove(l->vertices + i, l->vertices + i + 1, (size_t)(--l->count - i) * sizeof *l->vertices);
        if (misses < l->count) misses = 0;
    }
}

bool txf_triangulate(txf_mesh *mesh, uint32_t first, const int *ring_sizes, int ring_count,
                     txf_error *error) {
    int total = 0, axis = 0;
    for (int i = 0; i < ring_count; i++) total += ring_sizes[i];
    if (total > TXF_MAX_POLYGON_POINTS)
        return txf_fail(error, TXF_BAD_INPUT, "a face has more than the limit of %d points",
                        TXF_MAX_POLYGON_POINTS);
    double normal[3];
    txf_polygon_normal(mesh->vertices[first], ring_sizes[0], normal);
    for (int i = 1; i < 3; i++)
        if (fabs(normal[i]) > fabs(normal[axis])) axis = i;
    bool flipped = normal[axis] < 0;
    uint32_t vertices[2 * TXF_MAX_POLYGON_POINTS];
    hole holes[TXF_MAX_POLYGON_POINTS / 3];
    loop l = {mesh, vertices, 0, (axis + 1 + flipped) % 3, (axis + 2 - flipped) % 3};
    while (l.count < ring_sizes[0]) vertices[l.count++] = first++;
    for (int i = 1; i < ring_count; first += (uint32_t)ring_sizes[i++]) {
        hole *h = &holes[i - 1];
        *h = (hole){INFINITY, first, ring_sizes[i], 0};
        for (int j = 0; j < h->count; j++) {
            double u = mesh->vertices[first + (uint32_t)j][l.u];
            if (u < h->reach) *h = (hole){u, first, h->count, j};
        }
    }
    qsort(holes, (size_t)ring_count - 1, sizeof *holes, txf_by_value);
    for (int i = 1; i < ring_count; i++) bridge(&l, &holes[i - 1]);
    clip_ears(&l);
    return true;
}
