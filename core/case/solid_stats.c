#include "core/case/solid_stats.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS, HASH, RUNS, SUMS = RUNS + 2 };

// What the ranks combine of one level: sums, and maxima.
typedef struct tally {
    uint64_t sums[SUMS];
    double bounds[2][3]; // the first is negated
    double *shadows[2];  // the level seen along x and along y: the part of each cell's face that solids hide
} tally;

static size_t shadow_index(const txf_setup *setup, int axis, int across, int z) {
    return (size_t)z * (size_t)setup->cells[1 - axis] + (size_t)across;
}

// `solid` covers `observed`, which is the block and the cells just before it along x and y.
static void count(tally *t, const txf_setup *setup, txf_box block, txf_box observed, const uint8_t *solid) {
    const size_t steps[] = {1, (size_t)txf_box_size(observed, 0)};
    txf_box all = txf_setup_domain(setup).box, own = txf_box_intersect(block, txf_setup_box(setup));
    size_t next = 0;
    TXF_EACH_CELL(cell, observed) {
        size_t i = next++;
        if (!solid[i] || !txf_box_holds(own, cell) || txf_box_holds(setup->level.covered, cell)) continue;
        t->sums[CELLS]++;
        t->sums[HASH] += txf_solid_cell_hash(all, cell);
        for (int axis = 0; axis < 2; axis++) {
            t->sums[RUNS + axis] += cell[axis] == 0 || !solid[i - steps[axis]];
            t->shadows[axis][shadow_index(setup, axis, cell[1 - axis], cell[2])] = 1;
        }
        for (int axis = 0; axis < 3; axis++) {
            t->bounds[0][axis] = fmax(t->bounds[0][axis], -cell[axis]);
            t->bounds[1][axis] = fmax(t->bounds[1][axis], cell[axis] + 1);
        }
    }
}

static size_t shadow_area(const txf_setup *setup, int axis) {
    return shadow_index(setup, axis, 0, setup->cells[2]);
}

// The tally's shadows begin as those of the finer levels.
static bool measure_level(const txf_setup *setup, const txf_communicator *ranks, tally *t, txf_error *error) {
    txf_domain domain = txf_setup_domain(setup);
    txf_box block = ranks->block(ranks, &domain), observed = block;
    for (int axis = 0; axis < 2; axis++) observed.lo[axis] = txf_max(block.lo[axis] - 1, 0);
    uint8_t *solid = txf_allocate(txf_box_cells(observed), 1, error);
    bool ok =
        solid && t->shadows[0] && t->shadows[1] && setup->voxelize(setup->geometry, observed, solid, error);
    if (ok) count(t, setup, block, observed, solid);
    free(solid);
    ok = ok && ranks->reduce(ranks, TXF_INTEGER_SUM, t->sums, SUMS, error) &&
         ranks->reduce(ranks, TXF_MAXIMUM, t->bounds, 6, error);
    for (int axis = 0; axis < 2; axis++)
        ok = ok && ranks->reduce(ranks, TXF_MAXIMUM, t->shadows[axis], shadow_area(setup, axis), error);
    return ok;
}

// A level's shadow on the faces of the coarser level's cells.
static double *coarsen_shadow(const txf_setup *setup, int axis, const double *shadow, txf_error *error) {
    double *coarse = txf_allocate(shadow_area(setup->coarser, axis), sizeof *coarse, error);
    txf_box face = txf_box_slab(txf_setup_domain(setup).box, axis, 0, 1);
    TXF_EACH_CELL(cell, face) {
        txf_box parent = txf_level_coarsen(&setup->level, &setup->coarser->level, txf_box_of_cell(cell));
        if (coarse)
            coarse[shadow_index(setup->coarser, axis, parent.lo[1 - axis], parent.lo[2])] +=
                0.25 * shadow[shadow_index(setup, axis, cell[1 - axis], cell[2])];
    }
    return coarse;
}

static void add_level(txf_solid_stats *stats, uint64_t *hash, const txf_level *level, const tally *t) {
    if (!t->sums[CELLS]) return;
    *hash = level->number ? txf_mix(*hash) + t->sums[HASH] : t->sums[HASH];
    double cells = (double)t->sums[CELLS];
    stats->volume += ldexp(cells, 3 * level->number);
    if (!level->number) stats->width = cells / fmax((double)t->sums[RUNS], (double)t->sums[RUNS + 1]);
    txf_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = (level->origin[axis] - (int)t->bounds[0][axis]) << level->number;
        box.hi[axis] = (level->origin[axis] + (int)t->bounds[1][axis]) << level->number;
    }
    stats->bounds = txf_box_union(stats->bounds, box);
    stats->slack = 1 << level->number;
}

static bool measure(txf_model *model, const txf_communicator *ranks, txf_solid_stats *stats,
                    txf_error *error) {
    double *shadows[2];
    for (int axis = 0; axis < 2; axis++)
        shadows[axis] = txf_allocate(shadow_area(&model->setup, axis), sizeof(double), error);
    uint64_t hash = 0;
    stats->width = INFINITY;
    for (const txf_setup *setup = &model->setup; setup && !error->status; setup = setup->coarser) {
        tally t = {.bounds = {{-INFINITY, -INFINITY, -INFINITY}}, .shadows = {shadows[0], shadows[1]}};
        if (!measure_level(setup, ranks, &t, error)) break;
        add_level(stats, &hash, &setup->level, &t);
        for (int axis = 0; axis < 2; axis++) {
            for (size_t i = 0; !setup->coarser && i < shadow_area(setup, axis); i++)
                stats->frontal[axis] += ldexp(shadows[axis][i], 2 * setup->level.number);
            shadows[axis] = setup->coarser ? coarsen_shadow(setup, axis, shadows[axis], error) : NULL;
            free(t.shadows[axis]);
        }
    }
    for (int axis = 0; axis < 2; axis++) free(shadows[axis]);
    model->solid_hash = hash;
    if (!model->c->solids->adopted) model->geometry_hash = hash;
    return error->status == TXF_OK;
}

static void warn_of_lost_solids(txf_case *c) {
    const txf_fidelity *f = &c->solids->fidelity;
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
    if (model->c->solids->fidelity.lost_count)
        warn_of_lost_solids(model->c);
    else if (stats->volume == 0)
        txf_case_warn(model->c,
                      "%s: no cell is solid; the geometry is outside the domain, or flat on the ground",
                      txf_node_place(geometry).text);
    return true;
}
