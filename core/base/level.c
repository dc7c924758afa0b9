#include "core/base/level.h"

static txf_box box_at_level(txf_box box, int number) { return txf_box_subsample(box, 1 << number); }

txf_level txf_nest_level(const txf_nest *nest, const int domain[3], int number, int cells[3]) {
    txf_box whole = box_at_level(txf_box_of_size(domain[0], domain[1], domain[2]), number);
    txf_box box = number < nest->count ? box_at_level(nest->boxes[number], number) : whole;
    txf_box extent = txf_box_intersect(txf_box_grow(box, TXF_OVERLAP), whole);
    txf_level level = {.number = number};
    for (int axis = 0; axis < 3; axis++) {
        level.origin[axis] = extent.lo[axis];
        level.has_interface[axis][0] = box.lo[axis] > 0;
        level.has_interface[axis][1] = box.hi[axis] < whole.hi[axis];
        cells[axis] = txf_box_size(extent, axis);
    }
    if (number > 0) level.covered = txf_box_from(box_at_level(nest->boxes[number - 1], number), level.origin);
    return level;
}

txf_box txf_level_inside(const txf_level *level, const int cells[3], int depth) {
    txf_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = depth * level->has_interface[axis][0];
        box.hi[axis] = cells[axis] - depth * level->has_interface[axis][1];
    }
    return box;
}

txf_box txf_level_coarsen(const txf_level *level, const txf_level *coarser, txf_box box) {
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] = (box.lo[axis] + level->origin[axis]) / 2 - coarser->origin[axis];
        box.hi[axis] = (box.hi[axis] + level->origin[axis]) / 2 - coarser->origin[axis];
    }
    return box;
}

double txf_level_active_cells(const txf_level *level, const int cells[3]) {
    return (double)(txf_box_cells(txf_level_inside(level, cells, TXF_OVERLAP)) -
                    txf_box_cells(level->covered));
}
