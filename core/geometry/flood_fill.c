#include "core/geometry/flood_fill.h"

#include <stdlib.h>

#include "core/base/sets.h"

enum { OUTSIDE }; // the set that all open air is joined to

// Connected-component labelling by union-find, over air spans: runs of air in one column with no cut in them.
typedef struct fill {
    const txf_spans *solid, *cuts;
    txf_box plan;
    int top;
    txf_span *air;
    uint32_t *parents, *starts; // of each span, and of each column's spans
} fill;

// Returns how many the column has. `air` may be NULL.
static uint32_t list_air_spans(const fill *h, const int column[2], txf_span *air) {
    txf_span_column solid = txf_spans_at(h->solid, column[0], column[1]),
                    cuts = txf_spans_at(&h->cuts[2], column[0], column[1]);
    uint32_t count = 0;
    for (int lo = 0, hi; lo < h->top; lo = hi) {
        if (solid.first < solid.end && solid.first->lo <= lo) {
            hi = solid.first++->hi;
            continue;
        }
        while (cuts.first < cuts.end && cuts.first->hi <= lo) cuts.first++;
        hi = solid.first < solid.end ? solid.first->lo : h->top;
        if (cuts.first < cuts.end) hi = txf_min(hi, txf_max(cuts.first->lo, lo) + 1);
        if (air) air[count] = (txf_span){lo, hi};
        count++;
    }
    return count;
}

// Whether any of those cells has no cut.
static bool is_open(txf_span_column cuts, int lo, int hi) {
    for (; cuts.first < cuts.end; cuts.first++)
        if (cuts.first->lo <= lo && cuts.first->hi >= hi) return false;
    return lo < hi;
}

// Joins the air spans of a column and of the next along an axis. Either may lie outside.
static void join_across(const fill *h, const int column[2], int axis) {
    txf_span_column cuts = txf_spans_at(&h->cuts[axis], column[0], column[1]);
    uint32_t span[2], end[2];
    for (int i = 0; i < 2; i++) {
        const int side[] = {column[0] + (i && axis == 0), column[1] + (i && axis == 1), 0};
        bool inside = txf_box_holds(h->plan, side);
        span[i] = inside ? h->starts[txf_box_index(h->plan, side)] : OUTSIDE;
        end[i] = inside ? h->starts[txf_box_index(h->plan, side) + 1] : OUTSIDE + 1;
    }
    while (span[0] < end[0] && span[1] < end[1]) {
        txf_span a = h->air[span[0]], b = h->air[span[1]];
        if (is_open(cuts, txf_max(a.lo, b.lo), txf_min(a.hi, b.hi)))
            txf_sets_join(h->parents, span[0], span[1]);
        span[a.hi > b.hi]++;
    }
}

static void join_air_spans(const fill *h, bool open_below) {
    h->air[OUTSIDE] = (txf_span){0, h->top};
    uint32_t span = h->starts[0];
    TXF_EACH_CELL(column, h->plan) {
        txf_span_column cuts = txf_spans_at(&h->cuts[2], column[0], column[1]);
        for (uint32_t end = span + list_air_spans(h, column, h->air + span); span < end; span++) {
            bool open = (h->air[span].hi == h->top && is_open(cuts, h->top - 1, h->top)) ||
                        (open_below && h->air[span].lo == 0 && is_open(cuts, -1, 0));
            h->parents[span] = open ? OUTSIDE : span;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        txf_box pairs = txf_box_slab(h->plan, axis, h->plan.lo[axis] - 1, h->plan.hi[axis]);
        TXF_EACH_CELL(column, pairs) join_across(h, column, axis);
    }
}

bool txf_flood_fill(txf_spans *solid, const txf_spans cuts[3], txf_box domain, bool open_below,
                    txf_error *error) {
    txf_box around = solid->box;
    for (int axis = 0; axis < 3; axis++) around = txf_box_union(around, cuts[axis].box);
    fill h = {.solid = solid,
              .cuts = cuts,
              .plan = txf_box_footprint(txf_box_intersect(txf_box_grow(around, 1), domain)),
              .top = domain.hi[2]};
    uint32_t *start = h.starts = txf_allocate(txf_box_cells(h.plan) + 1, sizeof *h.starts, error);
    if (!start) return false;
    size_t count = *start = OUTSIDE + 1;
    TXF_EACH_CELL(column, h.plan) {
        count += list_air_spans(&h, column, NULL);
        *++start = (uint32_t)count;
    }
    if (count > UINT32_MAX)
        txf_error_set(error, TXF_NO_DEVICE, "the solids are too intricate; use a larger cell");
    h.air = error->status ? NULL : txf_allocate(count, sizeof *h.air, error);
    h.parents = h.air ? txf_allocate(count, sizeof *h.parents, error) : NULL;
    if (h.parents) {
        join_air_spans(&h, open_below);
        TXF_EACH_CELL(column, h.plan) {
            start = h.starts + txf_box_index(h.plan, column);
            for (uint32_t span = start[0]; span < start[1]; span++)
                if (txf_set_root(h.parents, span) != OUTSIDE)
                    txf_spans_add(solid, column[0], column[1], h.air[span].lo, h.air[span].hi);
        }
    }
    free(h.parents);
    free(h.air);
    free(h.starts);
    return !error->status && txf_spans_merge(solid, error);
}
