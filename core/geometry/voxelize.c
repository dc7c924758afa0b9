// From shapes to cells: sample the centres, close thin walls, and correct each building's volume.
#include "core/geometry/voxelize.h"

#include <limits.h>

#include "core/geometry/flood_fill.h"
#include "core/geometry/voxelize_steps.h"

static bool find_ground(txf_solids *solids, txf_error *error) {
    const txf_geometry *geometry = solids->geometry;
    if (!geometry->terrain.raster && geometry->terrain.relief == 0) return true;
    solids->ground = txf_allocate(txf_box_cells(txf_box_footprint(txf_frame_box(&solids->frame))),
                                  sizeof *solids->ground, error);
    if (!solids->ground) return false;
    if (!geometry->terrain.raster)
        return txf_voxel_file_read_ground(geometry->voxels, solids->level.number, solids->ground, error);
    const txf_solids *last = solids;
    while (last->coarser) last = last->coarser;
    txf_terrain_lay(&geometry->terrain, &solids->frame, solids->blends ? &last->frame : NULL, solids->ground);
    return true;
}

static bool is_within_surroundings(const txf_solids *solids, const int column[2]) {
    double p[] = {column[0] + 0.5, column[1] + 0.5, 0};
    txf_frame_to_world(&solids->frame, p, p);
    return txf_geometry_reaches(solids->geometry, p);
}

// Takes away the shapes beyond the surroundings, and the ground too unless it is to be kept.
static bool trim(const txf_solids *solids, const txf_sample_grid *grid, bool keeps_ground, txf_spans *set,
                 txf_error *error) {
    if (solids->geometry->surroundings.radius == 0 && (keeps_ground || !solids->ground)) return true;
    txf_spans kept = {0};
    txf_box plan = txf_box_footprint(set->box);
    TXF_EACH_CELL(p, plan) {
        const int column[] = {p[0] / grid->scale[0], p[1] / grid->scale[1]};
        int ground = txf_sample_from(grid, 2, txf_solids_ground_at(solids, column));
        int bottom = keeps_ground ? 0 : ground,
            top = is_within_surroundings(solids, column) ? INT_MAX : ground;
        for (txf_span_column s = txf_spans_at(set, p[0], p[1]); s.first < s.end; s.first++)
            txf_spans_add(&kept, p[0], p[1], txf_max(s.first->lo, bottom), txf_min(s.first->hi, top));
    }
    txf_spans_free(set);
    *set = kept;
    return txf_spans_merge(set, error);
}

bool txf_solids_at_centres(const txf_solids *solids, txf_spans *cells, txf_error *error) {
    txf_sample_grid centres = txf_cell_centres(&solids->frame);
    return txf_find_inside(solids, &centres, cells, error) && trim(solids, &centres, true, cells, error);
}

// ---- The dense samples

// The cells that bounds reach into, and perhaps one more on each side.
static txf_box cells_around(const txf_solids *solids, txf_bounds bounds, double lift) {
    txf_sample_grid centres = txf_cell_centres(&solids->frame);
    for (int axis = 0; axis < 3; axis++) {
        bounds.lo[axis] -= solids->frame.cell;
        bounds.hi[axis] += solids->frame.cell;
    }
    return txf_samples_near(&centres, &bounds, lift);
}

static txf_box cells_of_shapes(const txf_solids *solids) {
    const txf_geometry *geometry = solids->geometry;
    txf_box box = {0};
    for (int i = 0; i < geometry->shape_count; i++) {
        const txf_shape *shape = &geometry->shapes[i];
        txf_box near = cells_around(solids, shape->bounds, txf_solids_lift(solids, shape));
        box = txf_box_union(box, txf_box_slab(near, 2, 0, solids->frame.cells[2]));
    }
    const double *c = geometry->surroundings.centre, r = geometry->surroundings.radius;
    txf_bounds square = {{c[0] - r, c[1] - r, 0},
                         {c[0] + r, c[1] + r, solids->frame.cells[2] * solids->frame.cell}};
    return r > 0 ? txf_box_intersect(box, cells_around(solids, square, 0)) : box;
}

// Samples cost memory by area, so a large town gets fewer in each cell. Their errors then cancel among its
// many walls. Along z they cost nothing.
static txf_sample_grid dense_grid(const txf_frame *frame, txf_box cells) {
    enum { MAX_COLUMNS = 1 << 22, ENOUGH = 16, MAX_SCALE = 64, VERTICAL = 2048 };
    static const double FINE_ENOUGH = 0.25; // m
    int scale = 1, longest = txf_max(cells.hi[0], txf_max(cells.hi[1], cells.hi[2]));
    int most = txf_max(INT_MAX / 4 / longest, 1);
    while (4.0 * scale * scale * (double)txf_box_cells(txf_box_footprint(cells)) <= MAX_COLUMNS &&
           2 * scale <= txf_min(MAX_SCALE, most) && (scale < ENOUGH || frame->cell / scale > FINE_ENOUGH))
        scale *= 2;
    txf_sample_grid grid = {frame, .scale = {scale, scale, txf_min(VERTICAL, most)}};
    grid.box = txf_samples_in(&grid, cells);
    return grid;
}

// Dense samples find their way through gaps that the centres do not. What is sealed for the cells is solid.
static bool fill_sealed_cells(const txf_spans *cells, txf_dense_samples *dense, txf_error *error) {
    txf_box plan = txf_box_footprint(dense->cells);
    int scale = dense->grid.scale[0];
    TXF_EACH_CELL(column, plan) {
        for (txf_span_column s = txf_spans_at(cells, column[0], column[1]); s.first < s.end; s.first++)
            for (int cell[] = {column[0], column[1], s.first->lo}; cell[2] < s.first->hi; cell[2]++) {
                txf_box samples = txf_samples_in(&dense->grid, txf_box_of_cell(cell)), middle = samples;
                for (int axis = 0; axis < 2; axis++)
                    middle = txf_box_slab(middle, axis, samples.lo[axis] + (scale - 1) / 2,
                                          samples.lo[axis] + scale / 2 + 1);
                if (txf_spans_meet(&dense->inside, middle)) continue;
                txf_box base = txf_box_footprint(samples);
                TXF_EACH_CELL(p, base)
                txf_spans_add(&dense->inside, p[0], p[1], samples.lo[2], samples.hi[2]);
            }
    }
    return txf_spans_merge(&dense->inside, error);
}

// Shapes too slender even for the dense samples.
static void report_lost_shapes(txf_solids *solids, const txf_dense_samples *dense) {
    const txf_geometry *geometry = solids->geometry;
    for (const txf_shape *shape = geometry->shapes; shape < geometry->shapes + geometry->shape_count;
         shape++) {
        double lift = txf_solids_lift(solids, shape);
        txf_lost_solid lost = {{txf_bounds_middle(&shape->bounds, 0), txf_bounds_middle(&shape->bounds, 1)},
                               0};
        txf_box near = cells_around(solids, shape->bounds, lift);
        near.lo[2] = txf_max(near.lo[2], txf_solids_ground(solids, lost.place));
        if (txf_box_cells(near) && txf_bounds_side(&shape->bounds, 2) > 0 && shape->bounds.hi[2] + lift > 0 &&
            txf_geometry_reaches(geometry, lost.place) && !txf_spans_meet(&solids->cells, near) &&
            !txf_spans_meet(&dense->inside, txf_samples_in(&dense->grid, near)))
            txf_solids_note_loss(solids, lost);
    }
}

static bool measure(txf_solids *solids, const txf_dense_samples *dense, txf_error *error) {
    txf_sample_grid centres = txf_cell_centres(&solids->frame);
    const int *scale = dense->grid.scale;
    double cell = solids->frame.cell, sample_face = cell * cell / scale[1] / scale[2];
    txf_spans built = {0};
    txf_spans_add_all(&built, &solids->cells);
    bool ok = txf_spans_merge(&built, error) && trim(solids, &centres, false, &built, error);
    txf_fidelity *f = &solids->fidelity;
    f->true_volume += (txf_spans_cells(&solids->cells) - txf_spans_cells(&built)) * cell * cell * cell +
                      txf_spans_cells(&dense->inside) * sample_face * cell / scale[0];
    f->true_frontal += txf_spans_windward(&dense->inside) * sample_face;
    f->frontal = txf_spans_windward(&built) * cell * cell;
    f->known = !solids->geometry->voxels;
    txf_spans_free(&built);
    report_lost_shapes(solids, dense);
    return ok;
}

static bool refine(txf_solids *solids, txf_error *error) {
    txf_sample_grid centres = txf_cell_centres(&solids->frame);
    txf_dense_samples dense = {.grid = centres, .cells = cells_of_shapes(solids)};
    if (!txf_box_cells(dense.cells)) return measure(solids, &dense, error);
    dense.grid = dense_grid(&solids->frame, dense.cells);
    txf_spans walls = {0};
    bool ok = txf_find_inside(solids, &dense.grid, &dense.inside, error) &&
              fill_sealed_cells(&solids->cells, &dense, error) &&
              txf_find_thin_walls(solids, &dense, &walls, error) &&
              trim(solids, &centres, false, &walls, error) &&
              trim(solids, &dense.grid, false, &dense.inside, error) &&
              txf_correct_volume(solids, &dense, &walls, error) &&
              txf_flood_fill(&solids->cells, (txf_spans[3]){0}, centres.box, solids->open_below, error) &&
              measure(solids, &dense, error);
    txf_spans_free(&walls);
    txf_spans_free(&dense.inside);
    return ok;
}

bool txf_solids_build(txf_solids *solids, txf_error *error) {
    solids->built = find_ground(solids, error) && txf_solids_at_centres(solids, &solids->cells, error) &&
                    refine(solids, error) && (!solids->coarser || txf_match_coarser_level(solids, error));
    return solids->built;
}
