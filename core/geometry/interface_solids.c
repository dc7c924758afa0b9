// The solids of a nested level near its interfaces.
#include "core/geometry/voxelize_steps.h"

// The coarser level's cell that holds one of the level's.
static txf_box parent_of(const txf_solids *solids, const int cell[3]) {
    txf_box box = txf_level_coarsen(&solids->level, &solids->coarser->level, txf_box_of_cell(cell));
    return txf_box_of_cell(box.lo);
}

static void seal_face(const txf_solids *solids, const txf_sample_grid *grid, int axis, int side,
                      txf_spans *cuts) {
    txf_box face = txf_box_beyond(txf_frame_box(&solids->frame), axis, side, 1);
    face = txf_box_slab(face, axis, side ? face.lo[axis] - 1 : 0, side ? face.lo[axis] : 1);
    TXF_EACH_CELL(cell, face) {
        txf_box samples = txf_box_intersect(txf_samples_in(grid, txf_box_of_cell(cell)), grid->box);
        if (!txf_box_cells(samples) ||
            !txf_spans_meet(&solids->coarser->cells, txf_box_grow(parent_of(solids, cell), 1)))
            continue;
        int link = (side ? samples.hi[axis] : samples.lo[axis]) - 1;
        txf_box links = txf_box_slab(samples, axis, link, link + 1), plan = txf_box_footprint(links);
        TXF_EACH_CELL(p, plan) txf_spans_add(cuts, p[0], p[1], links.lo[2], links.hi[2]);
    }
}

void txf_seal_interfaces(const txf_solids *solids, const txf_sample_grid *grid, txf_spans cuts[3]) {
    for (int face = 0; face < 6; face++)
        if (solids->level.has_interface[face / 2][face % 2])
            seal_face(solids, grid, face / 2, face % 2, &cuts[face / 2]);
}

static void match_column(txf_solids *solids, const int column[3], int from, txf_spans *replaced,
                         txf_spans *added) {
    const txf_box box = parent_of(solids, column);
    const int *parent = box.lo, top = solids->frame.cells[2];
    txf_spans_add(replaced, column[0], column[1], from, top);
    for (txf_span_column s = txf_spans_at(&solids->coarser->cells, parent[0], parent[1]); s.first < s.end;
         s.first++)
        txf_spans_add(added, column[0], column[1], txf_max(2 * s.first->lo, from),
                      txf_min(2 * s.first->hi, top));
    if (solids->ground && from == 0)
        solids->ground[txf_box_index(txf_frame_box(&solids->frame), column)] =
            txf_min(2 * txf_solids_ground_at(solids->coarser, parent), top);
}

bool txf_match_coarser_level(txf_solids *solids, txf_error *error) {
    txf_box plan = txf_box_footprint(txf_frame_box(&solids->frame)),
            inner = txf_level_inside(&solids->level, solids->frame.cells, TXF_MATCHED_DEPTH);
    txf_spans replaced = {0}, added = {0};
    TXF_EACH_CELL(column, plan)
    match_column(solids, column, txf_box_holds(inner, column) ? inner.hi[2] : 0, &replaced, &added);
    bool ok = txf_spans_merge(&replaced, error) && txf_spans_merge(&added, error) &&
              txf_spans_subtract(&solids->cells, &replaced, error);
    if (ok) txf_spans_add_all(&solids->cells, &added);
    txf_spans_free(&added);
    txf_spans_free(&replaced);
    return ok && txf_spans_merge(&solids->cells, error);
}
