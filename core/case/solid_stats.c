#include "core/case/solid_stats.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS, HASH, RUNS, SUMS = RUNS + 2 };

// What the ranks combine: sums, and maxima. The shadows are the domain seen along x and along y.
typedef struct tally {
    uint64_t sums[SUMS];
    double bounds[2][3]; // the first is negated
    double *shadows[2];
} tally;

// `solid` covers `seen`, which is the block and the cells just before it along x and y.
static void count(tally *t, txf_box domain, txf_box block, txf_box observed, const uint8_t *solid) {
    const size_t steps[] = {1, (size_t)txf_box_size(observed, 0)};
    size_t next = 0;
    TXF_EACH_CELL(cell, observed) {
        size_t i = next++;
        if (!solid[i] || cell[0] < block.lo[0] || cell[1] < block.lo[1]) continue;
        t->sums[CELLS]++;
        t->sums[HASH] += txf_solid_cell_hash(domain, cell);
        for (int axis = 0; axis < 2; axis++) {
            t->sums[RUNS + axis] += cell[axis] == 0 || !solid[i - steps[axis]];
            t->shadows[axis][(size_t)cell[2] * (size_t)domain.hi[1 - axis] + (size_t)cell[1 - axis]] = 1;
        }
        for (int axis = 0; axis < 3; axis++) {
            t->bounds[0][axis] = fmax(t->bounds[0][axis], -cell[axis]);
            t->bounds[1][axis] = fmax(t->bounds[1][axis], cell[axis] + 1);
        }
    }
}

static bool measure(txf_model *model, const txf_communicator *ranks, txf_solid_stats *stats,
                    txf_error *error) {
    txf_domain domain = txf_setup_domain(&model->setup);
    txf_box block = ranks->block(ranks, &domain), observed = block;
    tally t = {.bounds = {{-INFINITY, -INFINITY, -INFINITY}}};
    size_t areas[2];
    for (int axis = 0; axis < 2; axis++) {
        observed.lo[axis] = txf_max(block.lo[axis] - 1, 0);
        areas[axis] = txf_box_cells(txf_box_slab(domain.box, axis, 0, 1));
        t.shadows[axis] = txf_allocate(areas[axis], sizeof(double), error);
    }
    uint8_t *solid = txf_allocate(txf_box_cells(observed), 1, error);
    bool ok = solid && t.shadows[0] && t.shadows[1] &&
              model->setup.voxelize(model->setup.geometry, observed, solid, error);
    if (ok) count(&t, domain.box, block, observed, solid);
    free(solid);
    ok = ok && ranks->reduce(ranks, TXF_INTEGER_SUM, t.sums, SUMS, error) &&
         ranks->reduce(ranks, TXF_MAXIMUM, t.bounds, 6, error);
    for (int axis = 0; axis < 2; axis++) {
        ok = ok && ranks->reduce(ranks, TXF_MAXIMUM, t.shadows[axis], areas[axis], error);
        for (size_t i = 0; ok && i < areas[axis]; i++) stats->frontal[axis] += t.shadows[axis][i];
        free(t.shadows[axis]);
    }
    if (!ok || !t.sums[CELLS]) return ok;
    model->solid_hash = t.sums[HASH];
    if (!model->c->solids.adopted) model->geometry_hash = model->solid_hash;
    stats->volume = (double)t.sums[CELLS];
    stats->width = stats->volume / fmax((double)t.sums[RUNS], (double)t.sums[RUNS + 1]);
    for (int axis = 0; axis < 3; axis++)
        stats->bounds = txf_box_slab(stats->bounds, axis, (int)-t.bounds[0][axis], (int)t.bounds[1][axis]);
    return true;
}

static void warn_of_lost_solids(txf_case *c) {
    const txf_fidelity *f = &c->solids.fidelity;
    char list[512] = "";
    for (int i = 0, length = 0; i < txf_min(f->lost_count, TXF_COUNT(f->largest_lost)); i++) {
        const txf_lost_solid *lost = &f->largest_lost[i];
        int entry = txf_geometry_entry_at(&c->geometry, lost->place);
        double step = pow(10, floor(log10(c->frame.cell)) - 1);
        length += snprintf(list + length, sizeof list - (size_t)length,
                           lost->volume < 100 ? "%s%.2g m3 at (%.9g, %.9g) m" : "%s%.0f m3 at (%.9g, %.9g) m",
                           i ? "; " : "", lost->volume, step * round(lost->place[0] / step) + 0.0,
                           step * round(lost->place[1] / step) + 0.0);
        if (entry >= 0)
            length += snprintf(list + length, sizeof list - (size_t)length, " in geometry[%d]", entry);
    }
    txf_case_warn(c,
                  "cells of %g m are too coarse for %d of the solids, with %.2g%% of the volume, which get "
                  "no cell. The largest: %s",
                  c->frame.cell, f->lost_count,
                  f->lost_volume > 0 ? 100 * f->lost_volume / f->true_volume : 0, list);
}

bool txf_model_measure_solids(txf_model *model, const txf_communicator *ranks, txf_solid_stats *stats,
                              txf_error *error) {
    *stats = (txf_solid_stats){0};
    if (!model->setup.voxelize) return true;
    if (!measure(model, ranks, stats, error)) return false;
    const txf_node *geometry = txf_node_find(model->c->tree, "geometry");
    if (stats->volume == (double)txf_box_cells(txf_frame_box(&model->c->frame)))
        return txf_node_fail(geometry, error, "it fills the whole domain");
    if (model->c->solids.fidelity.lost_count)
        warn_of_lost_solids(model->c);
    else if (stats->volume == 0)
        txf_case_warn(model->c,
                      "%s: no cell is solid; the geometry is outside the domain, or flat on the ground",
                      txf_node_place(geometry).text);
    return true;
}
