#include "core/gis/overlap.h"

// Where a line enters (1) or leaves (-1) a polygon.
typedef struct event {
    double x;
    int step;
    bool is_own;
} event;

static size_t list_events(const txf_features *features, const txf_outline *outline, double y, bool is_own,
                          event *events) {
    size_t count = 0;
    if (y < outline->bounds.lo[1] || y > outline->bounds.hi[1]) return 0;
    for (const txf_ring *ring = features->rings + outline->first; ring < features->rings + outline->end;
         ring++)
        for (int i = 0, before = ring->count - 1; i < ring->count; before = i++)
            count += txf_crosses(features->points[ring->first + before], features->points[ring->first + i], y,
                                 &events[count].x);
    qsort(events, count, sizeof *events, txf_by_value);
    for (size_t i = 0; i < count; i++) events[i] = (event){events[i].x, i % 2 ? -1 : 1, is_own};
    return count;
}

double txf_covered_share(const txf_features *features, const txf_outline *outline, const txf_outline *others,
                         size_t count, txf_error *error) {
    enum { LINES = 40 };
    size_t room = txf_rings_points(features, outline->first, outline->end);
    for (size_t i = 0; i < count; i++) room += txf_rings_points(features, others[i].first, others[i].end);
    event *events = count ? txf_allocate(room, sizeof *events, error) : NULL;
    double inside = 0, covered = 0;
    for (int line = 0; events && line < LINES; line++) {
        double y = outline->bounds.lo[1] + (line + 0.5) / LINES * txf_bounds_side(&outline->bounds, 1);
        size_t found = list_events(features, outline, y, true, events);
        for (size_t i = 0; i < count; i++)
            found += list_events(features, &others[i], y, false, events + found);
        qsort(events, found, sizeof *events, txf_by_value);
        int depths[2] = {0};
        for (size_t i = 0; i + 1 < found; i++) {
            depths[events[i].is_own] += events[i].step;
            double length = depths[true] > 0 ? events[i + 1].x - events[i].x : 0;
            inside += length;
            covered += depths[false] > 0 ? length : 0;
        }
    }
    free(events);
    return inside > 0 ? covered / inside : 0;
}

// ---- The area of a file

typedef struct polygon {
    txf_outline outline;
    double area;
    txf_building_source *source;
} polygon;

enum { MAX_NEIGHBOURS = 64 }; // which bounds the time for a pile of copies

typedef struct neighbours {
    const polygon *polygons, *own;
    txf_outline list[MAX_NEIGHBOURS];
    size_t count;
} neighbours;

// Where two overlap, the larger has the area.
static bool note_larger(void *context, int index) {
    neighbours *n = context;
    const polygon *other = &n->polygons[index];
    if (other->source == n->own->source &&
        (other->area > n->own->area || (other->area == n->own->area && other < n->own)))
        n->list[n->count++] = other->outline;
    return n->count == MAX_NEIGHBOURS;
}

bool txf_measure_areas(const txf_features *features, txf_error *error) {
    polygon *polygons = txf_allocate((size_t)features->ring_count, sizeof *polygons, error);
    int count = 0;
    for (const txf_feature *f = features->list; polygons && f < features->list + features->count; f++)
        for (int first = f->first_ring, end; !f->is_left_out && first < f->end_ring; first = end) {
            end = txf_polygon_end(features, first);
            polygon p = {{txf_rings_bounds(features, first, end), first, end},
                         txf_rings_area(features, first, end),
                         f->source};
            p.outline.bounds.lo[2] = p.outline.bounds.hi[2] = 0;
            if (p.area > 1e-4 * pow(txf_bounds_diagonal(&p.outline.bounds), 2)) polygons[count++] = p;
        }
    txf_rtree tree = {0};
    if (count) txf_rtree_build(&tree, &polygons->outline.bounds, sizeof *polygons, count, error);
    for (int i = 0; i < count && !error->status; i++) {
        neighbours n = {.polygons = polygons, .own = &polygons[i]};
        txf_rtree_search(&tree, &n.own->outline.bounds, note_larger, &n);
        n.own->source->area +=
            n.own->area * (1 - txf_covered_share(features, &n.own->outline, n.list, n.count, error));
    }
    txf_rtree_free(&tree);
    free(polygons);
    return error->status == TXF_OK;
}
