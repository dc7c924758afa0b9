#include "core/geometry/solids.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

int txf_solids_ground(const txf_solids *solids, const double world[2]) {
    for (int scale = 1; solids->ground; solids = solids->coarser, scale *= 2) {
        const txf_frame *frame = &solids->frame;
        double at[] = {world[0], world[1], 0};
        txf_frame_to_lattice(frame, at, at);
        int ground = solids->ground[txf_frame_column(frame, at)];
        if (!solids->coarser || (fmin(at[0], at[1]) >= 0 && at[0] <= frame->cells[0] &&
                                 at[1] <= frame->cells[1] && ground < frame->cells[2]))
            return scale * ground;
    }
    return 0;
}

void txf_solids_locate(const txf_solids *solids, const double position[3], double at[3]) {
    int ground = txf_solids_ground(solids, position);
    txf_frame_to_lattice(&solids->frame, position, at);
    at[2] += ground;
}

txf_box txf_solids_box(const txf_solids *solids) {
    return txf_level_inside(&solids->level, solids->frame.cells, TXF_OVERLAP);
}

bool txf_solids_is_active(const txf_solids *solids, const int cell[3]) {
    return txf_box_holds(txf_solids_box(solids), cell) && !txf_box_holds(solids->level.covered, cell);
}

const txf_solids *txf_solids_owner(const txf_solids *solids, const double position[3]) {
    for (; solids->coarser; solids = solids->coarser) {
        double at[3];
        int cell[3];
        txf_solids_locate(solids, position, at);
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = (int)fmin(fmax(at[axis], 0), solids->frame.cells[axis] - 1);
        if (txf_box_holds(txf_solids_box(solids), cell)) break;
    }
    return solids;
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

// The lowest and the highest, under the corners and the middle of some bounds.
static void ground_range(const txf_solids *solids, const txf_bounds *b, int range[2]) {
    range[0] = INT_MAX;
    range[1] = 0;
    txf_box points = txf_box_of_size(3, 3, 1);
    TXF_EACH_CELL(i, points) {
        const double p[] = {b->lo[0] + 0.5 * i[0] * txf_bounds_side(b, 0),
                            b->lo[1] + 0.5 * i[1] * txf_bounds_side(b, 1)};
        range[0] = txf_min(range[0], txf_solids_ground(solids, p));
        range[1] = txf_max(range[1], txf_solids_ground(solids, p));
    }
}

bool txf_solids_is_draped(const txf_solids *solids, const txf_shape *shape) {
    if (!solids->ground || shape->kind != TXF_PRISM || shape->bounds.lo[2] > 0) return false;
    int range[2];
    ground_range(solids, &shape->bounds, range);
    return (range[1] - range[0] - 1) * solids->frame.cell >= shape->bounds.hi[2];
}

double txf_solids_lift(const txf_solids *solids, const txf_shape *shape) {
    const txf_terrain *terrain = &solids->geometry->terrain;
    const txf_bounds *b = &shape->bounds;
    if (shape->datum == TXF_ELEVATION) return terrain->raster ? -terrain->floor : -b->lo[2];
    if (!solids->ground) return 0;
    int range[2];
    ground_range(solids, b, range);
    int middle = txf_solids_ground(solids, (double[]){txf_bounds_middle(b, 0), txf_bounds_middle(b, 1)});
    return solids->frame.cell * (shape->datum == TXF_LOWEST_GROUND ? range[0] : middle);
}

void txf_solids_note_loss(txf_solids *solids, txf_lost_solid lost) {
    // An interface cuts slivers off buildings, and those beyond it are the coarser level's.
    double at[] = {lost.place[0], lost.place[1], 0};
    txf_frame_to_lattice(&solids->frame, at, at);
    txf_box inner = txf_level_inside(&solids->level, solids->frame.cells, TXF_MATCHED_DEPTH);
    if (solids->coarser && !txf_box_holds(inner, (int[]){(int)at[0], (int)at[1], 0})) return;
    txf_fidelity *f = &solids->fidelity;
    f->lost_volume += lost.volume;
    for (int i = 0; i < TXF_COUNT(f->largest_lost); i++) {
        if (i < f->lost_count && lost.volume <= f->largest_lost[i].volume) continue;
        txf_lost_solid smaller = f->largest_lost[i];
        f->largest_lost[i] = lost;
        lost = smaller;
    }
    f->lost_count++;
}

void txf_solids_adopt(txf_solids *solids, txf_spans *cells) {
    txf_spans_free(&solids->cells);
    solids->cells = *cells;
    *cells = (txf_spans){0};
    solids->adopted = true;
    solids->fidelity = (txf_fidelity){0};
}

void txf_solids_free(txf_solids *solids) {
    txf_spans_free(&solids->cells);
    free(solids->ground);
}

bool txf_solids_read(const txf_solids *solids, txf_box box, uint8_t *solid, txf_error *error) {
    memset(solid, 0, txf_box_cells(box));
    if (solids->geometry->voxels &&
        !txf_voxel_file_read(solids->geometry->voxels, solids->level.number, box, solid, error))
        return false;
    txf_spans_paint(&solids->cells, box, solid);
    return true;
}
