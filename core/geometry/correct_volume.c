// Rounding to cells errs the same way for every house of a town, so the errors do not cancel. Here each body
// (a connected component of the solids, seen from above) gains its fullest air cells, or loses its emptiest
// solid ones.
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/sets.h"
#include "core/geometry/small_bodies.h"
#include "core/geometry/voxelize_steps.h"

// A body whose volume is right to this share keeps its flat roofs and walls.
static const double TOLERANCE = 0.03;

typedef struct body {
    double volume;     // true, in cells
    double moments[2]; // of its columns: their x and y times their volume
    double share;      // the true volume in the columns of cells that it dominates
    double deficit;    // that, less the solid cells there
    double change;     // cells to add, or to remove if negative
    double frontal;    // true, in faces of cells
    double in_column;  // its volume in the column being counted
    bool has_cell;
    bool is_cut_off; // by a side of the lattice
} body;

// A cell that could change: it is partly filled, or of a small body.
typedef struct candidate {
    uint32_t body;
    int cell[3];
    int agreement; // the samples that agree with its present state
    int offset;    // across the wind, from the middle of its body; negated in a solid cell
    bool solid, changes;
} candidate;

typedef struct correction {
    txf_solids *solids;
    const txf_dense_samples *dense;
    const txf_spans *walls;
    int full;         // samples in a cell
    txf_box plan;     // of the samples
    uint32_t *labels; // the body of each of their columns that is not empty
    int *steps;       // in one column of cells: by how many samples each cell is fuller than the one below
    txf_pool pool;
    body *bodies;
    candidate *candidates;
    int body_count, candidate_count;
    txf_error *error;
} correction;

static bool is_small(const body *b) { return TOLERANCE * b->share < 0.5; }

// The corner of a solid that lies mostly beyond the lattice. A cell for it would be a bump on its wall.
static bool is_sliver(const body *b) { return is_small(b) && b->is_cut_off; }

static bool is_filled(const correction *c, int x, int y) {
    txf_span_column stack = txf_spans_at(&c->dense->inside, x, y);
    return stack.first < stack.end;
}

static bool label_bodies(correction *c) {
    uint32_t *labels = c->labels, width = (uint32_t)txf_box_size(c->plan, 0), i = 0;
    TXF_EACH_CELL(p, c->plan) {
        labels[i] = i;
        if (is_filled(c, p[0], p[1]) && is_filled(c, p[0] - 1, p[1])) txf_sets_join(labels, i, i - 1);
        if (is_filled(c, p[0], p[1]) && is_filled(c, p[0], p[1] - 1)) txf_sets_join(labels, i, i - width);
        i++;
    }
    // A parent comes before its children, so it already holds their label.
    i = 0;
    TXF_EACH_CELL(p, c->plan) {
        if (is_filled(c, p[0], p[1]))
            labels[i] = labels[i] == i ? (uint32_t)c->body_count++ : labels[labels[i]];
        i++;
    }
    c->bodies = txf_pool_allocate(&c->pool, (size_t)c->body_count, sizeof *c->bodies, c->error);
    return c->bodies != NULL;
}

static body *body_at(const correction *c, const int column[3]) {
    return is_filled(c, column[0], column[1]) ? &c->bodies[c->labels[txf_box_index(c->plan, column)]] : NULL;
}

static txf_box samples_of(const correction *c, const int column[3]) {
    return txf_box_footprint(txf_samples_in(&c->dense->grid, txf_box_of_cell(column)));
}

// Adds a column's samples from that one up to c->steps, or takes them away.
static void step_at(const correction *c, int sample, int sign) {
    int scale = c->dense->grid.scale[2];
    c->steps[sample / scale] += sign * (scale - sample % scale);
    c->steps[sample / scale + 1] += sign * (sample % scale);
}

// Fills c->steps up to `*top`. Returns the body with most volume in the column, or NULL.
static body *count_samples(const correction *c, const int column[3], int *top) {
    txf_box samples = samples_of(c, column);
    body *owner = NULL;
    TXF_EACH_CELL(p, samples) {
        body *b = body_at(c, p);
        for (txf_span_column s = txf_spans_at(&c->dense->inside, p[0], p[1]); b && s.first < s.end;
             s.first++) {
            double volume = (double)(s.first->hi - s.first->lo) / c->full;
            step_at(c, s.first->lo, 1);
            step_at(c, s.first->hi, -1);
            *top = txf_max(*top, s.first->hi / c->dense->grid.scale[2] + 2);
            b->volume += volume;
            b->in_column += volume;
            for (int axis = 0; axis < 2; axis++)
                b->moments[axis] += volume * (p[axis] + 0.5) / c->dense->grid.scale[axis];
            if (!owner || b->in_column > owner->in_column) owner = b;
        }
    }
    TXF_EACH_CELL(p, samples) {
        body *b = body_at(c, p);
        if (!b) continue;
        b->in_column = 0;
        for (int axis = 0; axis < 2; axis++)
            b->is_cut_off |=
                p[axis] == 0 || p[axis] + 1 == c->solids->frame.cells[axis] * c->dense->grid.scale[axis];
        b->frontal += txf_spans_windward_at(&c->dense->inside, p) * c->dense->grid.scale[0] / c->full;
    }
    return owner;
}

static void count_column(correction *c, const int column[3]) {
    int top = 0, filled = 0, ground = txf_solids_ground_at(c->solids, column);
    body *owner = count_samples(c, column, &top);
    for (int cell[] = {column[0], column[1], 0}; cell[2] < top; cell[2]++) {
        filled += c->steps[cell[2]];
        c->steps[cell[2]] = 0;

        bool solid = txf_spans_meet(&c->solids->cells, txf_box_of_cell(cell));
        int agreement = solid ? filled : c->full - filled;
        if (cell[2] < ground ||
            (agreement < c->full && txf_spans_meet(c->walls, txf_box_grow(txf_box_of_cell(cell), 1))))
            continue;
        owner->share += (double)filled / c->full;
        owner->deficit += (double)filled / c->full - solid;
        if (agreement == c->full && !(solid && is_small(owner))) continue;
        candidate *list = txf_pool_grow(&c->pool, c->candidates, c->candidate_count, sizeof *list, c->error);
        if (!list) return;
        c->candidates = list;
        list[c->candidate_count++] = (candidate){
            (uint32_t)(owner - c->bodies), {cell[0], cell[1], cell[2]}, agreement, .solid = solid};
    }
}

// ---- How many cells each body gains

typedef struct claim {
    double weight;
    uint64_t body;
} claim;

static int by_weight(const void *a, const void *b) {
    const claim *first = a, *second = b;
    int order = txf_by_value(&second->weight, &first->weight);
    // A hash spreads equal houses' cells over the town.
    return order ? order
                 : (txf_mix(first->body) > txf_mix(second->body)) -
                       (txf_mix(first->body) < txf_mix(second->body));
}

// Bodies of few cells cannot each be right, so they share by the largest remainder method. The remainder of
// one that would get no cell counts double.
static bool apportion(const correction *c) {
    claim *claims = txf_allocate((size_t)c->body_count, sizeof *claims, c->error);
    if (!claims) return false;
    size_t count = 0;
    double spare = 0;
    for (body *b = c->bodies; b < c->bodies + c->body_count; b++) {
        if (is_sliver(b)) continue;
        bool small = is_small(b);
        b->change = small                                     ? floor(b->deficit)
                    : fabs(b->deficit) > TOLERANCE * b->share ? round(b->deficit)
                                                              : 0;
        if (!small) continue;
        spare += b->deficit - b->change;
        claims[count++] =
            (claim){(b->deficit - b->change) * (b->share < 1 ? 2 : 1), (uint64_t)(b - c->bodies)};
    }
    qsort(claims, count, sizeof *claims, by_weight);
    for (size_t i = 0; i < count && (double)i + 0.5 <= spare; i++) c->bodies[claims[i].body].change++;
    free(claims);
    return true;
}

// ---- Which cells

// Among equal cells whole rows along the wind go together, so a roof keeps its frontal area too. Columns grow
// from the bottom, and shrink from the top.
static int by_rank(const void *a, const void *b) {
    const candidate *p = a, *q = b;
    const int differences[] = {(p->body > q->body) - (p->body < q->body),
                               p->solid - q->solid,
                               p->agreement - q->agreement,
                               p->offset - q->offset,
                               p->cell[1] - q->cell[1],
                               p->cell[0] - q->cell[0],
                               (p->solid ? -1 : 1) * (p->cell[2] - q->cell[2])};
    for (int i = 0; i < TXF_COUNT(differences); i++)
        if (differences[i]) return differences[i];
    return 0;
}

static void rank_candidates(correction *c) {
    int kept = 0;
    for (int i = 0; i < c->candidate_count; i++) {
        candidate next = c->candidates[i];
        const body *b = &c->bodies[next.body];
        if (is_sliver(b) || (!is_small(b) && (b->change == 0 || next.solid != (b->change < 0)))) continue;
        next.offset = (next.solid ? -1 : 1) * (int)fabs(2 * next.cell[1] + 1 - 2 * b->moments[1] / b->volume);
        c->candidates[kept++] = next;
    }
    c->candidate_count = kept;
    if (kept) qsort(c->candidates, (size_t)kept, sizeof *c->candidates, by_rank);
}

// Equally filled cells are a flat roof or wall. It changes whole or not at all, if that is within the
// tolerance.
static int cells_to_change(const body *b, int equal) {
    double wanted = fabs(b->change), slack = floor(TOLERANCE * b->share - 0.5);
    if (equal <= wanted) return equal;
    if (fmin(wanted, equal - wanted) > slack) return (int)wanted;
    return equal - wanted < wanted ? equal : 0;
}

static void choose_changes(body *b, candidate *first, const candidate *all) {
    bool removes = b->change < 0;
    for (candidate *end; first < all; first = end) {
        for (end = first + 1; end < all && end->solid == first->solid && end->agreement == first->agreement;)
            end++;
        if (first->solid != removes) continue;
        for (int i = cells_to_change(b, (int)(end - first)); i-- > 0;) first[i].changes = true;
        b->change = fmax(fabs(b->change) - (double)(end - first), 0);
    }
}

// `owed` is the frontal area that earlier bodies fell short by (error diffusion).
static void keep_frontal_area(const correction *c, const body *b, candidate *list, int count, double *owed) {
    txf_touched_cell cells[TXF_MAX_SMALL_BODY];
    for (int i = 0; i < count; i++) {
        const candidate *p = &list[i];
        cells[i] = (txf_touched_cell){(double)(p->solid ? p->agreement : c->full - p->agreement) / c->full,
                                      {p->cell[0], p->cell[1], p->cell[2]},
                                      p->solid != p->changes};
    }
    int rows = txf_arrange_in_rows(cells, count, txf_max((int)round(b->frontal + *owed), 1));
    *owed = fmin(fmax(*owed + b->frontal - rows, -0.49), 0.49);
    for (int i = 0; i < count; i++) list[i].changes = cells[i].solid != list[i].solid;
}

static bool change_cells(const correction *c) {
    txf_spans removed = {0}, *cells = &c->solids->cells;
    double owed = 0;
    for (candidate *first = c->candidates, *all = first + c->candidate_count, *end; first < all;
         first = end) {
        for (end = first + 1; end < all && end->body == first->body;) end++;
        body *b = &c->bodies[first->body];
        choose_changes(b, first, end);
        bool is_whole = b->share > 0.99 * b->volume; // and not beside a wall, or in another body's cells
        if (is_small(b) && is_whole && end - first <= TXF_MAX_SMALL_BODY)
            keep_frontal_area(c, b, first, (int)(end - first), &owed);
        for (const candidate *p = first; p < end; p++)
            if (p->changes)
                txf_spans_add(p->solid ? &removed : cells, p->cell[0], p->cell[1], p->cell[2],
                              p->cell[2] + 1);
    }
    txf_spans_add_all(cells, c->walls);
    bool ok = txf_spans_merge(cells, c->error) && txf_spans_merge(&removed, c->error) &&
              txf_spans_subtract(cells, &removed, c->error);
    txf_spans_free(&removed);
    return ok;
}

static void report_lost_bodies(const correction *c) {
    const int *scale = c->dense->grid.scale;
    txf_solids *solids = c->solids;
    TXF_EACH_CELL(p, c->plan) {
        body *b = body_at(c, p);
        const int column[] = {p[0] / scale[0], p[1] / scale[1], 0};
        if (b && !b->has_cell)
            b->has_cell = txf_spans_meet(&solids->cells, txf_box_slab(txf_box_of_cell(column), 2,
                                                                      txf_solids_ground_at(solids, column),
                                                                      solids->frame.cells[2]));
    }
    for (const body *b = c->bodies; b < c->bodies + c->body_count; b++) {
        if (b->has_cell || is_sliver(b)) continue;
        double place[] = {b->moments[0] / b->volume, b->moments[1] / b->volume, 0};
        txf_frame_to_world(&solids->frame, place, place);
        // The surroundings' edge cuts slivers off buildings.
        txf_circle inner = solids->geometry->surroundings;
        inner.radius -= 2 * solids->frame.cell;
        if (solids->geometry->surroundings.radius == 0 || txf_circle_holds(&inner, place))
            txf_solids_note_loss(
                solids, (txf_lost_solid){{place[0], place[1]}, b->volume * pow(solids->frame.cell, 3)});
    }
}

bool txf_correct_volume(txf_solids *solids, const txf_dense_samples *dense, const txf_spans *walls,
                        txf_error *error) {
    const int *scale = dense->grid.scale;
    correction c = {
        solids,        dense, walls, scale[0] * scale[1] * scale[2], txf_box_footprint(dense->inside.box),
        .error = error};
    c.labels = txf_allocate(txf_box_cells(c.plan), sizeof *c.labels, error);
    c.steps = txf_allocate((size_t)dense->cells.hi[2] + 2, sizeof *c.steps, error);
    if (c.labels && c.steps && label_bodies(&c)) {
        txf_box plan = txf_box_footprint(dense->cells);
        TXF_EACH_CELL(column, plan) if (!error->status) count_column(&c, column);
    }
    if (c.labels && !error->status && apportion(&c)) {
        rank_candidates(&c);
        if (change_cells(&c)) report_lost_bodies(&c);
    }
    txf_pool_free(&c.pool);
    free(c.steps);
    free(c.labels);
    return error->status == TXF_OK;
}
