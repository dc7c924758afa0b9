// The boxes of `domain.nest`. Those that were chosen are written back, so that the saved case repeats the
// run.
#include <stdlib.h>
#include <string.h>

#include "core/case/nest_fit.h"
#include "core/case/sections.h"

static const char *const FACES[3][2] = {
    {"upwind side", "downwind side"}, {"right side", "left side"}, {"floor", "top"}};

txf_bounds txf_read_nest_box(txf_reader *r, const txf_frame *frame, txf_node *entry) {
    txf_node *map = txf_read_map(r, entry, TXF_WORDS("centre", "size"));
    double centre[3] = {0}, size[3] = {0};
    txf_read_position(r, txf_read_required(r, map, "centre"), false, centre);
    if (centre[2] != 0)
        txf_node_fail(entry, r->error, "a box stands on the floor; give its centre without a height");
    txf_read_quantities(r, txf_read_required(r, map, "size"), 3, TXF_LENGTH, TXF_POSITIVE, size);
    txf_frame_turn_to_lattice(frame, centre, centre);
    return (txf_bounds){{centre[0] - size[0] / 2, centre[1] - size[1] / 2, 0},
                        {centre[0] + size[0] / 2, centre[1] + size[1] / 2, size[2]}};
}

// A box may lie on a wall or a free-slip face of the domain, and on a periodic one if it spans that axis.
static bool may_touch(const txf_case *c, txf_box box, int axis, int side) {
    txf_boundary_kind kind = c->boundaries[axis][side].kind;
    return kind == TXF_WALL || kind == TXF_SLIP ||
           (kind == TXF_PERIODIC && txf_box_size(box, axis) == c->frame.cells[axis]);
}

static void check_side(txf_reader *r, const txf_case *c, const txf_node *entry, int number, int axis,
                       int side) {
    txf_box box = c->nest.boxes[number], outer = txf_case_level_box(c, number + 1);
    int gap = side ? outer.hi[axis] - box.hi[axis] : box.lo[axis] - outer.lo[axis],
        needed = TXF_NEST_GAP * (2 << number);
    bool on_face = side ? box.hi[axis] == c->frame.cells[axis] : box.lo[axis] == 0;
    if (gap >= needed || (gap == 0 && on_face && may_touch(c, box, axis, side))) return;
    const char *name = number + 1 < c->nest.count ? "the next box" : "the domain";
    double cell = c->frame.cell;
    if (axis == 2 && !side)
        txf_node_fail(entry, r->error, "a box stands on the floor, so with faces.z_min: %s %s",
                      txf_boundary_keys[c->boundaries[2][0].kind],
                      c->boundaries[2][0].kind == TXF_PERIODIC ? "it must be as high as the domain"
                                                               : "there can be none");
    txf_node_fail(
        entry, r->error,
        "its %s is %g m %s %s, and must be %g m inside. Take %g m off this box there, or add that to %s%s",
        FACES[axis][side], cell * abs(gap), gap < 0 ? "outside" : "inside", name, cell * needed,
        cell * (needed - gap), name,
        gap < 0 && number + 1 < c->nest.count ? ". The innermost box comes first" : "");
}

static void check_box(txf_reader *r, const txf_case *c, const txf_node *entry, int number) {
    enum { MIN_SIDE = 8 };
    txf_box box = c->nest.boxes[number];
    for (int face = 0; face < 6; face++) check_side(r, c, entry, number, face / 2, face % 2);
    for (int axis = 0; axis < 3; axis++)
        if (txf_box_size(box, axis) < txf_min(MIN_SIDE << number, c->frame.cells[axis]))
            txf_node_fail(entry, r->error, "each side needs %d of the box's cells; make it at least %g m",
                          MIN_SIDE, c->frame.cell * (MIN_SIDE << number));
    if (txf_box_cells(box) == txf_box_cells(txf_frame_box(&c->frame)))
        txf_node_fail(entry, r->error, "this box is the whole domain; leave it out");
}

// The first level after the finest that holds the solids, sources and probes.
static int view_level_of(txf_reader *r, const txf_case *c) {
    txf_contents contents;
    if (!c->nest.count || !txf_contents_find(&contents, c, &(txf_circle){0}, &c->frame, r->error)) return 0;

    txf_bounds_join(&contents.solids, &contents.sources);
    txf_bounds_join(&contents.solids, &contents.probes);
    txf_box held = txf_nest_round(&c->frame, &contents.solids, 0);
    int level = c->geometry.voxels ? txf_max(txf_voxel_file_header(c->geometry.voxels)->view_level, 1) : 1;
    level = txf_min(level, c->nest.count);
    while (level < c->nest.count &&
           txf_box_cells(txf_box_union(held, c->nest.boxes[level])) > txf_box_cells(c->nest.boxes[level]))
        level++;
    return level;
}

static void check_voxels(const txf_case *c, const txf_node *map, txf_error *error) {
    const txf_frame *frame = &c->frame, *prepared = &txf_voxel_file_header(c->geometry.voxels)->frame;
    bool same = fabs(frame->cell / prepared->cell - 1) < 1e-9;
    for (int axis = 0; axis < 3; axis++) same &= frame->cells[axis] == prepared->cells[axis];
    for (int axis = 0; axis < 2; axis++)
        same &= fabs(frame->centre[axis] - prepared->centre[axis]) < 1e-6 * frame->cell &&
                fabs(frame->along[axis] - prepared->along[axis]) < 1e-9;
    const txf_nest *nest = &txf_voxel_file_header(c->geometry.voxels)->nest;
    same &= nest->count == c->nest.count &&
            memcmp(nest->boxes, c->nest.boxes, (size_t)nest->count * sizeof *nest->boxes) == 0;
    if (!same)
        txf_node_fail(map, error,
                      "the voxels were prepared for another lattice. To change 'domain' or 'wind.from', run "
                      "'texelflow prepare' on the original case with that --set");
}

void txf_read_nest(txf_reader *r) {
    txf_case *c = txf_case_of(r);
    txf_node *map = txf_node_find(c->tree, "domain"), *list = txf_node_find(map, "nest");
    if (r->error->status) return;
    if (list && list->kind == TXF_LIST) {
        txf_node *entry = list->first;
        for (int i = 0; entry; entry = entry->next, i++) {
            txf_bounds bounds = txf_read_nest_box(r, &c->frame, entry);
            c->nest.boxes[i] = txf_nest_round(&c->frame, &bounds, i);
        }
    } else if (list || c->nest.count) {
        if (!may_touch(c, c->nest.boxes[0], 2, 0)) c->nest.count = 0;
        list = txf_case_put_nest(c, r->error);
    }
    const txf_node *entry = list ? list->first : NULL;
    for (int i = 0; entry && !r->error->status; entry = entry->next, i++) check_box(r, c, entry, i);
    if (c->geometry.voxels) check_voxels(c, map, r->error);
    if (!r->error->status) c->view_level = view_level_of(r, c);
}
