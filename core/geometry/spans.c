#include "core/geometry/spans.h"

#include <stdlib.h>

enum { MAX_SPANS = 1 << 29 }; // spans, and columns between them

typedef struct txf_loose_span {
    int x, y;
    txf_span span;
} loose_span;

void txf_spans_add(txf_spans *set, int x, int y, int lo, int hi) {
    if (lo >= hi || set->overflowed) return;
    loose_span *last = set->loose_count ? &set->loose[set->loose_count - 1] : NULL;
    if (last && last->x == x && last->y == y && last->span.hi == lo) {
        last->span.hi = hi;
        return;
    }
    if (!set->loose || set->loose_count == set->loose_capacity) {
        set->loose_capacity = set->loose_capacity ? 2 * set->loose_capacity : 1024;
        loose_span *larger = set->loose_capacity <= MAX_SPANS
                                 ? realloc(set->loose, set->loose_capacity * sizeof *larger)
                                 : NULL;
        set->overflowed = !larger;
        if (!larger) return;
        set->loose = larger;
    }
    set->loose[set->loose_count++] = (loose_span){x, y, {lo, hi}};
}

void txf_spans_add_all(txf_spans *set, const txf_spans *others) {
    txf_box plan = txf_box_footprint(others->box);
    TXF_EACH_CELL(column, plan) {
        for (txf_span_column s = txf_spans_at(others, column[0], column[1]); s.first < s.end; s.first++)
            txf_spans_add(set, column[0], column[1], s.first->lo, s.first->hi);
    }
}

static size_t column_of(txf_box box, int x, int y) {
    return (size_t)(y - box.lo[1]) * (size_t)(box.hi[0] - box.lo[0]) + (size_t)(x - box.lo[0]);
}

static int by_lo(const void *a, const void *b) {
    return ((const txf_span *)a)->lo - ((const txf_span *)b)->lo;
}

// A counting sort by column, and then each column's spans are merged.
static void sort(const loose_span *loose, size_t count, txf_spans *set) {
    size_t columns = txf_box_cells(txf_box_footprint(set->box));
    uint32_t *starts = set->starts, kept = 0;
    txf_span *spans = set->spans;
    for (size_t i = 0; i < count; i++) starts[column_of(set->box, loose[i].x, loose[i].y)]++;
    for (size_t i = 0; i < columns; i++) starts[i + 1] += starts[i];
    for (size_t i = 0; i < count; i++)
        spans[--starts[column_of(set->box, loose[i].x, loose[i].y)]] = loose[i].span;
    for (size_t column = 0; column < columns; column++) {
        uint32_t first = starts[column], end = starts[column + 1];
        if (end - first > 1) qsort(spans + first, end - first, sizeof *spans, by_lo);
        starts[column] = kept;
        for (uint32_t i = first; i < end; i++)
            if (i > first && spans[i].lo <= spans[kept - 1].hi)
                spans[kept - 1].hi = txf_max(spans[kept - 1].hi, spans[i].hi);
            else
                spans[kept++] = spans[i];
    }
    starts[columns] = kept;
}

bool txf_spans_merge(txf_spans *set, txf_error *error) {
    if (!set->loose_count && !set->overflowed) return true;
    const txf_spans earlier = {set->box, set->starts, .spans = set->spans};
    txf_spans_add_all(set, &earlier);
    txf_spans merged = {0};
    for (const loose_span *s = set->loose; s < set->loose + set->loose_count; s++)
        merged.box =
            txf_box_union(merged.box, (txf_box){{s->x, s->y, s->span.lo}, {s->x + 1, s->y + 1, s->span.hi}});
    size_t columns = txf_box_cells(txf_box_footprint(merged.box));
    if (set->overflowed || columns > MAX_SPANS)
        return txf_fail(error, TXF_NO_DEVICE,
                        "the solids cover too many cells for the host's memory; use a larger cell");
    merged.starts = txf_allocate(columns + 1, sizeof *merged.starts, error);
    merged.spans = txf_allocate(set->loose_count, sizeof *merged.spans, error);
    bool ok = merged.starts && merged.spans;
    if (ok) sort(set->loose, set->loose_count, &merged);
    txf_spans_free(ok ? set : &merged);
    if (ok) *set = merged;
    return ok;
}

void txf_spans_free(txf_spans *set) {
    free(set->starts);
    free(set->spans);
    free(set->loose);
    *set = (txf_spans){0};
}

txf_span_column txf_spans_at(const txf_spans *set, int x, int y) {
    const txf_box *box = &set->box;
    if (x < box->lo[0] || x >= box->hi[0] || y < box->lo[1] || y >= box->hi[1]) return (txf_span_column){0};
    const uint32_t *start = set->starts + column_of(*box, x, y);
    return (txf_span_column){set->spans + start[0], set->spans + start[1]};
}

bool txf_spans_meet(const txf_spans *set, txf_box box) {
    for (int y = box.lo[1]; y < box.hi[1]; y++)
        for (int x = box.lo[0]; x < box.hi[0]; x++)
            for (txf_span_column s = txf_spans_at(set, x, y); s.first < s.end; s.first++)
                if (s.first->lo < box.hi[2] && s.first->hi > box.lo[2]) return true;
    return false;
}

double txf_spans_cells(const txf_spans *set) {
    double cells = 0;
    for (size_t i = 0, count = set->starts ? set->starts[txf_box_cells(txf_box_footprint(set->box))] : 0;
         i < count; i++)
        cells += set->spans[i].hi - set->spans[i].lo;
    return cells;
}

// Adds to `result`, at a column, what `a` has and `b` has not. Returns the number of cells. `result` may be
// NULL.
static double add_difference(txf_span_column a, txf_span_column b, const int column[2], txf_spans *result) {
    double cells = 0;
    for (; a.first < a.end; a.first++)
        for (int lo = a.first->lo; lo < a.first->hi;) {
            while (b.first < b.end && b.first->hi <= lo) b.first++;
            int hi = b.first < b.end ? txf_min(b.first->lo, a.first->hi) : a.first->hi;
            if (result) txf_spans_add(result, column[0], column[1], lo, hi);
            cells += txf_max(hi - lo, 0);
            lo = b.first < b.end ? b.first->hi : a.first->hi;
        }
    return cells;
}

bool txf_spans_subtract(txf_spans *set, const txf_spans *others, txf_error *error) {
    txf_spans rest = {0};
    txf_box plan = txf_box_footprint(set->box);
    TXF_EACH_CELL(p, plan)
    add_difference(txf_spans_at(set, p[0], p[1]), txf_spans_at(others, p[0], p[1]), p, &rest);
    bool ok = txf_spans_merge(&rest, error);
    txf_spans_free(set);
    *set = rest;
    return ok;
}

double txf_spans_windward_at(const txf_spans *set, const int column[2]) {
    return add_difference(txf_spans_at(set, column[0], column[1]),
                          txf_spans_at(set, column[0] - 1, column[1]), column, NULL);
}

double txf_spans_windward(const txf_spans *set) {
    double cells = 0;
    txf_box plan = txf_box_footprint(set->box);
    TXF_EACH_CELL(p, plan) cells += txf_spans_windward_at(set, p);
    return cells;
}

void txf_spans_paint(const txf_spans *set, txf_box box, uint8_t *cells) {
    txf_box plan = txf_box_footprint(txf_box_intersect(box, set->box));
    size_t slice = txf_box_cells(txf_box_footprint(box));
    TXF_EACH_CELL(column, plan) {
        uint8_t *lowest = cells + column_of(box, column[0], column[1]);
        for (txf_span_column s = txf_spans_at(set, column[0], column[1]); s.first < s.end; s.first++)
            for (int z = txf_max(s.first->lo, box.lo[2]); z < txf_min(s.first->hi, box.hi[2]); z++)
                lowest[(size_t)(z - box.lo[2]) * slice] = 1;
    }
}
