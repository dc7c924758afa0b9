#include "core/geometry/flood_fill.h"

#include <stdlib.h>

#include "core/base/sets.h"

enum { OUTSIDE }; // the room that all open ones are joined to

// A room is a run of air in one column, with no cut in it.
typedef struct house {
    const txf_spans *solid, *cuts;
    txf_box plan;
    int top;
    txf_span *rooms;
    uint32_t *parents, *starts; // of each room, and of each column's rooms
} house;

// Returns how many the column has. `rooms` may be NULL.
static uint32_t list_rooms(const house *h, const int foot[2], txf_span *rooms) {
    txf_span_column solid = txf_spans_at(h->solid, foot[0], foot[1]),
                    cuts = txf_spans_at(&h->cuts[2], foot[0], foot[1]);
    uint32_t count = 0;
    for (int lo = 0, hi; lo < h->top; lo = hi) {
        if (solid.first < solid.end && solid.first->lo <= lo) {
            hi = solid.first++->hi;
            continue;
        }
        while (cuts.first < cuts.end && cuts.first->hi <= lo) cuts.first++;
        hi = solid.first < solid.end ? solid.first->lo : h->top;
        if (cuts.first < cuts.end) hi = txf_min(hi, txf_max(cuts.first->lo, lo) + 1);
        if (rooms) rooms[count] = (txf_span){lo, hi};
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

// Joins the rooms of a column and of the next along an axis. Either may lie outside.
static void join_across(const house *h, const int foot[2], int axis) {
    txf_span_column cuts = txf_spans_at(&h->cuts[axis], foot[0], foot[1]);
    uint32_t room[2], end[2];
    for (int i = 0; i < 2; i++) {
        const int column[] = {foot[0] + (i && axis == 0), foot[1] + (i && axis == 1), 0};
        bool inside = txf_box_holds(h->plan, column);
        room[i] = inside ? h->starts[txf_box_index(h->plan, column)] : OUTSIDE;
        end[i] = inside ? h->starts[txf_box_index(h->plan, column) + 1] : OUTSIDE + 1;
    }
    while (room[0] < end[0] && room[1] < end[1]) {
        txf_span a = h->rooms[room[0]], b = h->rooms[room[1]];
        if (is_open(cuts, txf_max(a.lo, b.lo), txf_min(a.hi, b.hi)))
            txf_sets_join(h->parents, room[0], room[1]);
        room[a.hi > b.hi]++;
    }
}

static void join_rooms(const house *h, bool open_below) {
    h->rooms[OUTSIDE] = (txf_span){0, h->top};
    uint32_t room = h->starts[0];
    TXF_EACH_CELL(foot, h->plan) {
        txf_span_column cuts = txf_spans_at(&h->cuts[2], foot[0], foot[1]);
        for (uint32_t end = room + list_rooms(h, foot, h->rooms + room); room < end; room++) {
            bool open = (h->rooms[room].hi == h->top && is_open(cuts, h->top - 1, h->top)) ||
                        (open_below && h->rooms[room].lo == 0 && is_open(cuts, -1, 0));
            h->parents[room] = open ? OUTSIDE : room;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        txf_box pairs = txf_box_slab(h->plan, axis, h->plan.lo[axis] - 1, h->plan.hi[axis]);
        TXF_EACH_CELL(foot, pairs) join_across(h, foot, axis);
    }
}

bool txf_flood_fill(txf_spans *solid, const txf_spans cuts[3], txf_box domain, bool open_below,
                    txf_error *error) {
    txf_box around = solid->box;
    for (int axis = 0; axis < 3; axis++) around = txf_box_union(around, cuts[axis].box);
    house h = {.solid = solid,
               .cuts = cuts,
               .plan = txf_box_footprint(txf_box_intersect(txf_box_grow(around, 1), domain)),
               .top = domain.hi[2]};
    uint32_t *start = h.starts = txf_allocate(txf_box_cells(h.plan) + 1, sizeof *h.starts, error);
    if (!start) return false;
    size_t count = *start = OUTSIDE + 1;
    TXF_EACH_CELL(foot, h.plan) {
        count += list_rooms(&h, foot, NULL);
        *++start = (uint32_t)count;
    }
    if (count > UINT32_MAX)
        txf_error_set(error, TXF_NO_DEVICE, "the solids are too intricate; use a larger cell");
    h.rooms = error->status ? NULL : txf_allocate(count, sizeof *h.rooms, error);
    h.parents = h.rooms ? txf_allocate(count, sizeof *h.parents, error) : NULL;
    if (h.parents) {
        join_rooms(&h, open_below);
        TXF_EACH_CELL(foot, h.plan) {
            start = h.starts + txf_box_index(h.plan, foot);
            for (uint32_t room = start[0]; room < start[1]; room++)
                if (txf_set_root(h.parents, room) != OUTSIDE)
                    txf_spans_add(solid, foot[0], foot[1], h.rooms[room].lo, h.rooms[room].hi);
        }
    }
    free(h.parents);
    free(h.rooms);
    free(h.starts);
    return !error->status && txf_spans_merge(solid, error);
}
