// From features to solids: which belong together, parts in place of their outlines, and missing heights.
#include "core/base/sets.h"
#include "core/gis/building_shapes.h"
#include "core/gis/overlap.h"

// In metres: a roof with no height, and the thickness of one with no base.
static const double ROOF_HEIGHT = 4, ROOF_THICKNESS = 0.3;

static const double LARGEST_SHED = 30; // m2. It has one level, whatever its neighbours have.

typedef struct town {
    txf_features *features;
    txf_rtree index;   // of the features' bounds
    uint32_t *parents; // disjoint sets: the features of each building
    bool *has_outline; // of each feature that is a part
    int *found;        // by the last search
    size_t found_count;
    bool (*wanted)(const txf_feature *feature);
    txf_error *error;
} town;

static bool note_found(void *context, int index) {
    town *t = context;
    const txf_feature *f = &t->features->list[index];
    if (!f->is_left_out && t->wanted(f)) t->found[t->found_count++] = index;
    return false;
}

// Lists the wanted features within a distance of one, seen from above.
static void find_near(town *t, const txf_feature *f, double distance, bool (*wanted)(const txf_feature *)) {
    const txf_bounds *b = &f->bounds;
    t->found_count = 0;
    t->wanted = wanted;
    txf_rtree_search(&t->index,
                     &(txf_bounds){{b->lo[0] - distance, b->lo[1] - distance, -INFINITY},
                                   {b->hi[0] + distance, b->hi[1] + distance, INFINITY}},
                     note_found, t);
}

static void join(const town *t, const txf_feature *a, const txf_feature *b) {
    txf_sets_join(t->parents, (uint32_t)(a - t->features->list), (uint32_t)(b - t->features->list));
}

// ---- Buildings from several features

typedef struct named {
    uint64_t id;
    uint32_t feature;
} named;

static int by_id(const void *a, const void *b) {
    uint64_t first = ((const named *)a)->id, second = ((const named *)b)->id;
    return (first > second) - (first < second);
}

static bool join_by_id(const town *t) {
    size_t count = (size_t)t->features->count;
    named *list = txf_allocate(count, sizeof *list, t->error);
    if (!list) return false;
    for (uint32_t i = 0; i < count; i++) {
        const txf_feature *f = &t->features->list[i];
        list[i] = (named){f->id ? f->id + (uint64_t)f->source->entry : 0, i};
    }
    qsort(list, count, sizeof *list, by_id);
    for (size_t i = 1; i < count; i++)
        if (list[i].id && list[i].id == list[i - 1].id)
            txf_sets_join(t->parents, list[i].feature, list[i - 1].feature);
    free(list);
    return true;
}

static txf_outline outline_of(const txf_feature *f) {
    return (txf_outline){f->bounds, f->first_ring, f->end_ring};
}

static bool is_flat_part(const txf_feature *f) { return f->is_part && !f->is_solid; }

// Parts that cover most of an outline replace it. If they cover less, the rest of the building has not been
// mapped, and the outline stays.
static void replace_by_parts(town *t, txf_feature *outline) {
    find_near(t, outline, 0, is_flat_part);
    txf_outline whole = outline_of(outline), *parts = txf_allocate(t->found_count, sizeof *parts, t->error);
    size_t count = 0;
    double tallest = 0;
    for (size_t i = 0; parts && i < t->found_count; i++) {
        txf_feature *part = &t->features->list[t->found[i]];
        txf_outline own = outline_of(part);
        if (txf_covered_share(t->features, &own, &whole, 1, t->error) < 0.5) continue;
        join(t, outline, part);
        t->has_outline[t->found[i]] = true;
        tallest = fmax(tallest, part->top);
        if (part->top == 0 && outline->top > part->base) part->top = outline->top;
        part->is_roof |= outline->is_roof;
        bool is_on_top = outline->top > 0 && part->base >= outline->top;
        if ((!part->is_roof || outline->is_roof) && !is_on_top) parts[count++] = own;
    }
    if (parts && txf_covered_share(t->features, &whole, parts, count, t->error) >= 0.5)
        outline->is_left_out = true;
    else if (count && tallest == outline->top) // that is the height of a tower, and not of the rest
        outline->top = 0;
    free(parts);
}

// A part says nothing of where its building is. One with a height of its own rises from the ground.
static void drop_underground_parts(town *t, const txf_feature *outline) {
    find_near(t, outline, 0, is_flat_part);
    txf_outline whole = outline_of(outline);
    for (size_t i = 0; i < t->found_count; i++) {
        txf_feature *part = &t->features->list[t->found[i]];
        txf_outline own = outline_of(part);
        if (t->has_outline[t->found[i]] || part->is_outline || part->height.value > 0 ||
            txf_covered_share(t->features, &own, &whole, 1, t->error) < 0.5)
            continue;
        part->is_left_out = true;
        part->source->underground++;
    }
}

static bool is_solid(const txf_feature *f) { return f->is_solid; }

static bool is_one_face(const town *t, const txf_feature *f) {
    return txf_polygon_end(t->features, f->first_ring) == f->end_ring;
}

// Faces that touch are one building, and so is a solid with the one that it stands on.
static void join_solids(town *t, const txf_feature *f) {
    static const double GAP = 0.05, LEAST_STEP = 2; // m
    find_near(t, f, GAP, is_solid);
    for (size_t i = 0; i < t->found_count; i++) {
        const txf_feature *other = &t->features->list[t->found[i]];
        const txf_bounds *a = &f->bounds, *b = &other->bounds;
        double x = txf_bounds_middle(a, 0), y = txf_bounds_middle(a, 1);
        bool touches = a->lo[2] <= b->hi[2] + GAP && b->lo[2] <= a->hi[2] + GAP;
        bool stands_on =
            a->lo[2] > b->lo[2] + LEAST_STEP && x > b->lo[0] && x < b->hi[0] && y > b->lo[1] && y < b->hi[1];
        if (other->source == f->source && touches && (stands_on || is_one_face(t, f))) join(t, f, other);
    }
}

static void find_ground(town *t, txf_feature *f) {
    static const double AROUND = 20; // m
    find_near(t, f, AROUND, is_solid);
    f->ground = f->bounds.lo[2];
    for (size_t i = 0; i < t->found_count; i++)
        if (t->features->list[t->found[i]].source == f->source)
            f->ground = fmin(f->ground, t->features->list[t->found[i]].bounds.lo[2]);
}

static void join_features(town *t) {
    txf_feature *list = t->features->list, *end = list + t->features->count;
    for (txf_feature *f = list; f < end && !t->error->status; f++) {
        if (f->is_left_out) continue;
        if (f->is_solid && (f->is_raised || !f->source->is_model)) find_ground(t, f);
        if (f->is_solid && !f->source->is_model) join_solids(t, f);
        if (!f->is_solid && !f->is_part) replace_by_parts(t, f);
    }
    for (const txf_feature *f = list; f < end; f++)
        if (f->is_underground) drop_underground_parts(t, f);
    for (const txf_feature *f = list; f < end; f++) {
        if (!is_flat_part(f) || f->is_outline || f->is_left_out || f->id || t->has_outline[f - list])
            continue;
        find_near(t, f, 0, is_flat_part);
        for (size_t i = 0; i < t->found_count; i++)
            if (!list[t->found[i]].is_outline && !t->has_outline[t->found[i]]) join(t, f, &list[t->found[i]]);
    }
}

// ---- Missing heights

static double known_height(const txf_feature *f) {
    return f->is_solid ? txf_bounds_side(&f->bounds, 2) : f->top;
}

static bool has_height(const txf_feature *f) { return known_height(f) > 0 && !f->is_roof; }

// The median of those in the nearest surroundings that have enough, or 0.
static double height_nearby(town *t, const txf_feature *f, double *heights) {
    enum { ENOUGH = 3, NEAREST = 15, FARTHEST = 240 };
    for (int distance = NEAREST; distance <= FARTHEST; distance *= 2) {
        find_near(t, f, distance, has_height);
        if (t->found_count >= ENOUGH) break;
    }
    for (size_t i = 0; i < t->found_count; i++) heights[i] = known_height(&t->features->list[t->found[i]]);
    return t->found_count ? txf_median(heights, t->found_count) : 0;
}

static double missing_height(town *t, const txf_feature *f, double median, double *scratch) {
    const txf_building_source *source = f->source;
    if (source->missing == TXF_LEAVE_OUT) return 0;
    if (f->is_roof) return f->base > 0 ? ROOF_THICKNESS : ROOF_HEIGHT;
    if (source->missing == TXF_DEFAULT_HEIGHT) return source->default_height;
    if (f->area < LARGEST_SHED && !f->is_part) return source->level_height;
    double nearby = height_nearby(t, f, scratch);
    return nearby > 0 ? nearby : median > 0 ? median : source->level_height;
}

// All estimates are made before any is set, so that none rests on another.
static bool fill_in_heights(town *t) {
    txf_feature *list = t->features->list;
    size_t count = (size_t)t->features->count, known = 0;
    double *added = txf_allocate(2 * count, sizeof *added, t->error);
    if (!added) return false;
    double *scratch = added + count;
    for (size_t i = 0; i < count; i++)
        if (!list[i].is_left_out && has_height(&list[i])) scratch[known++] = known_height(&list[i]);
    double median = known ? txf_median(scratch, known) : 0;
    for (size_t i = 0; i < count; i++)
        if (!list[i].is_left_out && !list[i].is_solid && list[i].top == 0)
            added[i] = missing_height(t, &list[i], median, scratch);
    for (txf_feature *f = list; f < list + count; f++) {
        if (f->is_left_out || f->is_solid) continue;
        if (f->top == 0) {
            f->source->without_height++;
            f->top = f->base + added[f - list];
            f->is_left_out = added[f - list] == 0;
        }
        if (f->is_roof && f->base == 0) f->base = fmax(f->top - ROOF_THICKNESS, 0.5 * f->top);
    }
    free(added);
    return true;
}

// A city model may give a building's footprint besides its solids.
static bool drop_footprints_of_solids(const town *t) {
    txf_feature *list = t->features->list;
    uint32_t count = (uint32_t)t->features->count;
    bool *has_solid = txf_allocate(count, sizeof *has_solid, t->error);
    if (!has_solid) return false;
    for (uint32_t i = 0; i < count; i++) has_solid[txf_set_root(t->parents, i)] |= list[i].is_solid;
    for (uint32_t i = 0; i < count; i++)
        list[i].is_left_out |= !list[i].is_solid && has_solid[txf_set_root(t->parents, i)];
    free(has_solid);
    return true;
}

bool txf_buildings_add(txf_features *features, txf_geometry *geometry, txf_pool *pool, txf_error *error) {
    size_t count = (size_t)features->count;
    if (!count) return true;
    town t = {features, .error = error};
    t.parents = txf_pool_allocate(&features->pool, count, sizeof *t.parents, error);
    t.has_outline = txf_pool_allocate(&features->pool, count, sizeof *t.has_outline, error);
    t.found = txf_pool_allocate(&features->pool, count, sizeof *t.found, error);
    if (error->status) return false;
    for (uint32_t i = 0; i < count; i++) t.parents[i] = i;
    if (txf_rtree_build(&t.index, &features->list->bounds, sizeof(txf_feature), features->count, error) &&
        join_by_id(&t))
        join_features(&t);
    bool ok = !error->status && drop_footprints_of_solids(&t) && fill_in_heights(&t) &&
              txf_measure_areas(features, error) &&
              txf_add_building_shapes(features, t.parents, geometry, pool, error);
    txf_rtree_free(&t.index);
    return ok;
}
