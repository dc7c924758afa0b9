#include "core/solid/solids.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

int txf_solids_ground(const txf_solids *solids, const double world[2]) {
    double at[] = {world[0], world[1], 0};
    txf_frame_to_lattice(&solids->frame, at, at);
    return solids->ground ? solids->ground[txf_frame_column(&solids->frame, at)] : 0;
}

int txf_solids_ground_at(const txf_solids *solids, const int column[2]) {
    return solids->ground
               ? solids
                     ->ground[txf_box_index(txf_frame_box(&solids->frame), (int[]){column[0], column[1], 0})]
               : 0;
}

int txf_solids_bracket(const txf_solids *solids, const int column[2], double height, double *upper) {
    return txf_frame_bracket(&solids->frame, 2, txf_solids_ground_at(solids, column) + fmax(height, 0.5),
                             upper);
}

double txf_solids_lift(const txf_solids *solids, const txf_shape *shape) {
    const txf_terrain *terrain = &solids->geometry->terrain;
    if (shape->in_elevations) return terrain->raster ? -terrain->floor : -shape->bounds.lo[2];
    return solids->frame.cell * txf_solids_ground(solids, (double[]){txf_bounds_middle(&shape->bounds, 0),
                                                                     txf_bounds_middle(&shape->bounds, 1)});
}

static bool find_ground(txf_solids *solids, txf_error *error) {
    const txf_geometry *geometry = solids->geometry;
    if (!geometry->terrain.raster && geometry->terrain.relief == 0) return true;
    solids->ground = txf_allocate(txf_box_cells(txf_box_plan(txf_frame_box(&solids->frame))),
                                  sizeof *solids->ground, error);
    if (!solids->ground) return false;
    if (!geometry->terrain.raster) return txf_voxel_file_read_ground(geometry->voxels, solids->ground, error);
    txf_terrain_lay(&geometry->terrain, &solids->frame, solids->blends, solids->ground);
    return true;
}

// Beyond the surroundings only the ground is left.
static bool cut_to_surroundings(const txf_solids *solids, txf_spans *cells, txf_error *error) {
    if (solids->geometry->surroundings.radius == 0) return true;
    txf_spans kept = {0};
    txf_box plan = txf_box_plan(cells->box);
    TXF_EACH_CELL(foot, plan) {
        double p[] = {foot[0] + 0.5, foot[1] + 0.5, 0};
        txf_frame_to_world(&solids->frame, p, p);
        int top = txf_geometry_reaches(solids->geometry, p) ? INT_MAX : txf_solids_ground(solids, p);
        for (txf_stack s = txf_spans_at(cells, foot[0], foot[1]); s.first < s.end; s.first++)
            txf_spans_add(&kept, foot[0], foot[1], s.first->lo, txf_min(s.first->hi, top));
    }
    txf_spans_free(cells);
    *cells = kept;
    return txf_spans_settle(cells, error);
}

static bool add_shapes(const txf_solids *solids, txf_spans *cells, txf_error *error) {
    const txf_geometry *geometry = solids->geometry;
    for (int i = 0; i < geometry->shape_count; i++)
        if (geometry->shapes[i].kind != TXF_MESH &&
            !txf_shape_cells(solids, &geometry->shapes[i], cells, error))
            return false;
    txf_box plan = geometry->terrain.raster ? txf_box_plan(txf_frame_box(&solids->frame)) : (txf_box){0};
    TXF_EACH_CELL(foot, plan)
    txf_spans_add(cells, foot[0], foot[1], 0, solids->ground[txf_box_index(plan, foot)]);
    return txf_spans_settle(cells, error) && txf_mesh_cells(solids, cells, error) &&
           cut_to_surroundings(solids, cells, error);
}

// The walls of a building that stands askew can pass just beyond whole rows of centres: at 45 degrees, one of
// 20 cells gains 5%. Among many buildings that evens out. A few are moved by part of a cell instead, to where
// their volume is nearest to its mean over all such moves.
static bool nudge(txf_solids *solids, txf_error *error) {
    enum { STEPS = 4, MOVES = STEPS * STEPS, FEW_COLUMNS = 40000 };
    const txf_frame *frame = &solids->frame;
    if (frame->along[0] * frame->along[1] == 0 || solids->ground ||
        txf_box_cells(txf_box_plan(solids->cells.box)) > FEW_COLUMNS)
        return true;
    txf_spans tries[MOVES] = {0};
    double mean = 0, unmoved = txf_spans_cells(&solids->cells);
    for (int i = 0; i < MOVES && !error->status; i++) {
        // A square grid of moves, sheared so that it falls evenly across the diagonals too.
        double move[] = {0.5 * frame->cells[0] + (i + 0.5) / MOVES - 0.5,
                         0.5 * frame->cells[1] + (i * STEPS % MOVES + 2) / (double)MOVES - 0.5, 0};
        txf_frame_to_world(frame, move, move);
        txf_solids moved = *solids;
        memcpy(moved.frame.centre, move, sizeof moved.frame.centre);
        add_shapes(&moved, &tries[i], error);
        mean += txf_spans_cells(&tries[i]) / MOVES;
    }
    for (int i = 0; i < MOVES; i++) {
        if (fabs(unmoved - mean) > 0.01 * mean &&
            fabs(txf_spans_cells(&tries[i]) - mean) < fabs(txf_spans_cells(&solids->cells) - mean)) {
            txf_spans worse = solids->cells;
            solids->cells = tries[i];
            tries[i] = worse;
        }
        txf_spans_free(&tries[i]);
    }
    return error->status == TXF_OK;
}

bool txf_solids_build(txf_solids *solids, txf_error *error) {
    solids->built =
        find_ground(solids, error) && add_shapes(solids, &solids->cells, error) && nudge(solids, error);
    return solids->built;
}

void txf_solids_free(txf_solids *solids) {
    txf_spans_free(&solids->cells);
    free(solids->ground);
}

bool txf_solids_read(const txf_solids *solids, txf_box box, uint8_t *solid, txf_error *error) {
    memset(solid, 0, txf_box_cells(box));
    if (solids->geometry->voxels && !txf_voxel_file_read(solids->geometry->voxels, box, solid, error))
        return false;
    txf_spans_paint(&solids->cells, box, solid);
    return true;
}
