#include "core/case/nest_fit.h"

// The last level carries the inflow's profile and gusts, so it needs this many cells in the domain's height,
// and in that of the tallest solid.
enum { CELLS_IN_DOMAIN = 24, CELLS_IN_SOLID = 2 };

// The finest level's clearances, in heights of a typical building. They keep the interfaces out of the
// separated flow. It has MIN_CLEARANCE cells at least, and MIN_HEIGHT layers.
static const double UPWIND = 1, DOWNWIND = 2, BESIDE = 0.75, ABOVE = 0.5;
enum { MIN_CLEARANCE = 4, MIN_HEIGHT = 12 };

// Each further box reaches beyond the last by a quarter of its sides and half its height, or by this many of
// its own cells if that is more. Downwind it reaches twice as far.
enum { GROWTH = 16 };

int txf_nest_max_boxes(double cell, double domain_height, double tallest) {
    double coarsest = fmin(domain_height / CELLS_IN_DOMAIN, tallest / CELLS_IN_SOLID);
    return (int)fmin(fmax(floor(log2(coarsest / cell) + 1e-9), 0), TXF_MAX_LEVELS - 1);
}

txf_bounds txf_nest_core(const txf_contents *contents, double typical, double cell) {
    bool has_focus = !txf_bounds_are_empty(&contents->focus);
    txf_bounds core = has_focus ? contents->focus : contents->solids;
    double least = MIN_CLEARANCE * cell, h = has_focus ? 0 : typical;
    core.hi[2] += fmax(ABOVE * typical, least);
    core.lo[0] -= fmax(UPWIND * h, least);
    core.hi[0] += fmax(DOWNWIND * h, least);
    core.lo[1] -= fmax(BESIDE * h, least);
    core.hi[1] += fmax(BESIDE * h, least);
    if (has_focus) core.hi[2] = fmin(core.hi[2], txf_bounds_side(&contents->focus, 0) / 2);
    const txf_bounds *points[] = {&contents->sources, &contents->probes};
    for (int i = 0; i < 2 && !has_focus; i++) {
        if (txf_bounds_are_empty(points[i])) continue;
        const double *lo = points[i]->lo, *hi = points[i]->hi;
        txf_bounds_join(&core, &(txf_bounds){{lo[0] - least, lo[1] - least, 0},
                                             {hi[0] + least, hi[1] + least, hi[2] + least}});
    }
    core.lo[2] = 0;
    core.hi[2] = fmax(core.hi[2], MIN_HEIGHT * cell);
    return core;
}

txf_bounds txf_nest_widen(txf_bounds domain, const txf_bounds *core, int boxes, double cell) {
    double coarsest = ldexp(cell, boxes), room = (2 * TXF_NEST_GAP + 1) * coarsest;
    for (int axis = 0; boxes && axis < 3; axis++) {
        if (axis < 2)
            domain.lo[axis] -= cell * ceil(fmax(domain.lo[axis] - (core->lo[axis] - room), 0) / cell);
        double side = fmax(domain.hi[axis], core->hi[axis] + room) - domain.lo[axis];
        domain.hi[axis] = domain.lo[axis] + coarsest * ceil(side / coarsest - 1e-9);
    }
    return domain;
}

txf_box txf_nest_round(const txf_frame *frame, const txf_bounds *bounds, int number) {
    enum { FAR = 1 << 21 }; // beyond any domain
    txf_bounds domain = txf_frame_bounds(frame);
    txf_box box;
    for (int axis = 0, unit = 2 << number; axis < 3; axis++) {
        double lo = (bounds->lo[axis] - domain.lo[axis]) / frame->cell,
               hi = (bounds->hi[axis] - domain.lo[axis]) / frame->cell;
        box.lo[axis] = unit * (int)floor(fmin(fmax(lo, -FAR), FAR) / unit + 1e-4);
        box.hi[axis] = unit * (int)ceil(fmin(fmax(hi, -FAR), FAR) / unit - 1e-4);
    }
    return box;
}

double txf_nest_updates(const txf_nest *nest, const int cells[3]) {
    double updates = 0;
    for (int number = 0, own[3]; number <= nest->count; number++) {
        txf_level level = txf_nest_level(nest, cells, number, own);
        updates += txf_level_active_cells(&level, own) / (1 << number);
    }
    return updates;
}

// The largest box that leaves room for those outside it.
static txf_box limit_of(const txf_frame *frame, int number, int boxes) {
    txf_box limit = txf_box_grow(txf_frame_box(frame), -TXF_NEST_GAP * ((2 << boxes) - (2 << number)));
    limit.lo[2] = 0;
    return limit;
}

static txf_box grown(txf_box inner, int number) {
    int unit = 2 << number, least = GROWTH << number;
    txf_box box = inner;
    for (int axis = 0; axis < 3; axis++) {
        int growth = txf_max(txf_box_size(inner, axis) / (axis < 2 ? 4 : 2), least);
        box.lo[axis] = txf_max(inner.lo[axis] - growth, 0) / unit * unit;
        box.hi[axis] = txf_divide_up(inner.hi[axis] + (axis == 0 ? 2 : 1) * growth, unit) * unit;
    }
    return box;
}

txf_nest txf_nest_fit(const txf_frame *frame, const txf_bounds *core, int boxes) {
    static const double MAX_COST = 0.7; // of the uniform lattice's
    txf_nest nest = {boxes, {txf_nest_round(frame, core, 0)}};
    while (nest.count && txf_box_cells(txf_box_intersect(nest.boxes[0], limit_of(frame, 0, nest.count))) <
                             txf_box_cells(nest.boxes[0]))
        nest.count--;
    for (int i = 1; i < nest.count; i++)
        nest.boxes[i] = txf_box_intersect(grown(nest.boxes[i - 1], i), limit_of(frame, i, nest.count));
    return txf_nest_updates(&nest, frame->cells) < MAX_COST * (double)txf_box_cells(txf_frame_box(frame))
               ? nest
               : (txf_nest){0};
}
