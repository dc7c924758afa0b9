#include "core/scene/placement.h"

#include <math.h>

// How far from its stencil, in cells, a point may be moved.
enum { REACH = 2, SIDE = 2 + 2 * REACH };

// In cells. A point this close to a surface is on it.
static const double TOLERANCE = 1e-4;

typedef struct neighbourhood {
    txf_box box;
    uint8_t solid[SIDE * SIDE * SIDE];
} neighbourhood;

static bool is_fluid(const neighbourhood *around, const int cell[3]) {
    return txf_box_holds(around->box, cell) && !around->solid[txf_box_index(around->box, cell)];
}

// Returns false if no fluid cell has any weight.
static bool weigh(txf_stencil *stencil, const double upper[3], const neighbourhood *around) {
    txf_box cells = txf_stencil_box(stencil);
    double total = 0;
    TXF_EACH_CELL(cell, cells) {
        double weight = is_fluid(around, cell);
        for (int axis = 0; axis < 3; axis++)
            weight *= cell[axis] > cells.lo[axis] ? upper[axis] : 1 - upper[axis];
        total += stencil->weight[txf_box_index(cells, cell)] = weight;
    }
    if (total < TOLERANCE) return false;
    for (int i = 0; i < 8; i++) stencil->weight[i] /= total;
    return true;
}

// Returns the distance in cells, which is infinite if there is no fluid near.
static double move_to_nearest(txf_stencil *stencil, const double at[3], const neighbourhood *around) {
    double nearest = INFINITY;
    TXF_EACH_CELL(cell, around->box) {
        double distance = hypot(hypot(cell[0] + 0.5 - at[0], cell[1] + 0.5 - at[1]), cell[2] + 0.5 - at[2]);
        if (!is_fluid(around, cell) || distance >= nearest) continue;
        nearest = distance;
        *stencil = (txf_stencil){.corner = {cell[0], cell[1], cell[2]},
                                 .weight = {1},
                                 .centre = {cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}};
    }
    return nearest;
}

bool txf_locate_point(const txf_case *c, const txf_point *point, double at[3], txf_error *error) {
    static const char *const beyond[3][2] = {
        {"upwind of", "downwind of"}, {"to the right of", "to the left of"}, {"below", "above"}};
    const txf_frame *frame = &c->frame;
    txf_case_to_lattice(c, point->position, at);
    for (int axis = 0; axis < 3; axis++) {
        double outside = fmax(-at[axis], at[axis] - frame->cells[axis]);
        if (outside > TOLERANCE)
            return txf_node_fail(point->node, error,
                                 "'%s' is outside the domain: (%g, %g, %g) m is %.4g m %s it", point->name,
                                 point->position[0], point->position[1], point->position[2],
                                 outside * frame->cell, beyond[axis][at[axis] > 0]);
    }
    return true;
}

bool txf_place_point(txf_case *c, const txf_point *point, txf_stencil *stencil, txf_error *error) {
    const txf_frame *frame = &c->frame;
    const double *position = point->position;
    double at[3], upper[3];
    if (!txf_locate_point(c, point, at, error)) return false;
    for (int axis = 0; axis < 3; axis++) {
        stencil->corner[axis] = txf_frame_bracket(frame, axis, at[axis], &upper[axis]);
        stencil->centre[axis] = stencil->corner[axis] + 0.5 + upper[axis];
    }

    neighbourhood around = {
        .box = txf_box_intersect(txf_box_grow(txf_stencil_box(stencil), REACH), txf_frame_box(frame))};
    if (!txf_solids_read(&c->solids, around.box, around.solid, error)) return false;
    // Asking every shape is slow, and only a point with a solid cell beside it can be in one that matters.
    bool enclosed = txf_spans_meet(&c->solids.cells, txf_stencil_box(stencil)) &&
                    txf_geometry_encloses(&c->geometry, position, TOLERANCE * frame->cell);
    if (!enclosed && weigh(stencil, upper, &around)) return true;

    double distance = move_to_nearest(stencil, at, &around), open[3];
    if (isinf(distance))
        return txf_node_fail(
            point->node, error,
            "'%s' is inside a building or other solid: (%g, %g, %g) m has no open air within %g m",
            point->name, position[0], position[1], position[2], REACH * frame->cell);
    txf_frame_to_world(
        frame, (double[]){stencil->corner[0] + 0.5, stencil->corner[1] + 0.5, stencil->corner[2] + 0.5},
        open);
    open[2] -= frame->cell * txf_solids_ground(&c->solids, open);
    if (enclosed)
        return txf_node_fail(point->node, error,
                             "'%s' is inside a building or other solid at (%g, %g, %g) m; the nearest open "
                             "cell is at (%g, %g, %g) m",
                             point->name, position[0], position[1], position[2], open[0], open[1], open[2]);
    txf_case_warn(c, "%s: '%s' falls in a solid cell, and is moved %.3g m to the open one at (%g, %g, %g) m",
                  txf_node_place(point->node).text, point->name, distance * frame->cell, open[0], open[1],
                  open[2]);
    return true;
}
