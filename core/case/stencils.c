#include "core/case/stencils.h"

// How far from its stencil, in cells, a point may be moved.
enum { REACH = 2, SIDE = 2 + 2 * REACH };

// In cells. A point this close to a surface is on it.
static const double TOLERANCE = 1e-4;

bool txf_stencil_at(const txf_solids *solids, const double at[3], txf_stencil *stencil, double *fluid,
                    txf_error *error) {
    const txf_frame *frame = &solids->frame;
    double upper[3];
    int x = txf_frame_bracket(frame, 0, at[0], &upper[0]), y = txf_frame_bracket(frame, 1, at[1], &upper[1]);
    txf_box around = txf_box_intersect((txf_box){{x, y, 0}, {x + 2, y + 2, 1}}, txf_frame_box(frame));
    *stencil = (txf_stencil){.level = solids->level.number};
    *fluid = 0;
    TXF_EACH_CELL(column, around) {
        int z = txf_solids_bracket(solids, column, at[2], &upper[2]);
        txf_box pair = txf_box_slab(txf_box_of_cell(column), 2, z, txf_min(z + 2, frame->cells[2]));
        uint8_t solid[2];
        if (!txf_solids_read(solids, pair, solid, error)) return false;
        TXF_EACH_CELL(cell, pair) {
            double w = (cell[0] > x ? upper[0] : 1 - upper[0]) * (cell[1] > y ? upper[1] : 1 - upper[1]) *
                       (cell[2] > z ? upper[2] : 1 - upper[2]);
            if (w == 0 || solid[cell[2] - z]) continue;
            stencil->cells[stencil->count++] = (struct txf_weighted_cell){{cell[0], cell[1], cell[2]}, w};
            *fluid += w;
        }
    }
    return true;
}

// Returns the distance in cells, which is infinite if there is no fluid near.
static double move_to_nearest(const txf_solids *solids, const double at[3], txf_stencil *stencil,
                              txf_error *error) {
    txf_box around;
    for (int axis = 0; axis < 3; axis++) {
        int lo = txf_frame_bracket(&solids->frame, axis, at[axis], &(double){0});
        around.lo[axis] = txf_max(lo - REACH, 0);
        around.hi[axis] = txf_min(lo + 2 + REACH, solids->frame.cells[axis]);
    }
    uint8_t solid[SIDE * SIDE * SIDE];
    double nearest = INFINITY;
    if (!txf_solids_read(solids, around, solid, error)) return nearest;
    TXF_EACH_CELL(cell, around) {
        double distance = hypot(hypot(cell[0] + 0.5 - at[0], cell[1] + 0.5 - at[1]), cell[2] + 0.5 - at[2]);
        if (solid[txf_box_index(around, cell)] || distance >= nearest || !txf_solids_is_active(solids, cell))
            continue;
        nearest = distance;
        *stencil = (txf_stencil){1, {{{cell[0], cell[1], cell[2]}, 1}}, solids->level.number};
    }
    return nearest;
}

static bool check_inside(const txf_case *c, const txf_point *point, txf_error *error) {
    static const char *const beyond[3][2] = {
        {"upwind of", "downwind of"}, {"to the right of", "to the left of"}, {"below", "above"}};
    const txf_frame *frame = &c->frame;
    double at[3];
    txf_frame_to_lattice(frame, point->position, at);
    at[2] += txf_solids_ground(c->solids, point->position);
    for (int axis = 0; axis < 3; axis++) {
        double below = axis < 2 ? -at[axis] : -point->position[2] / frame->cell,
               above = at[axis] - frame->cells[axis];
        if (fmax(below, above) > TOLERANCE)
            return txf_node_fail(point->node, error,
                                 "'%s' is outside the domain: (%g, %g, %g) m is %.4g m %s it", point->name,
                                 point->position[0], point->position[1], point->position[2],
                                 fmax(below, above) * frame->cell, beyond[axis][above > 0]);
    }
    return true;
}

static bool place_on(txf_case *c, const txf_solids *solids, const txf_point *point, txf_stencil *stencil,
                     double centre[3], txf_error *error) {
    const txf_frame *frame = &solids->frame;
    const double *p = point->position;
    double at[3], fluid, open[3];
    txf_frame_to_lattice(frame, p, centre);
    for (int i = 0; i < 3; i++) centre[i] = fmin(fmax(centre[i], 0.5), frame->cells[i] - 0.5);
    txf_solids_locate(solids, p, at);
    if (!txf_stencil_at(solids, centre, stencil, &fluid, error)) return false;
    // Only a point with a solid cell beside it can be in a shape that matters.
    bool enclosed = fluid < 1 - TOLERANCE && txf_geometry_encloses(&c->geometry, p, TOLERANCE * frame->cell);
    if (!enclosed && fluid >= TOLERANCE) {
        for (int i = 0; i < stencil->count; i++) stencil->cells[i].weight /= fluid;
        return true;
    }

    double distance = move_to_nearest(solids, at, stencil, error);
    if (isinf(distance))
        return txf_node_fail(
            point->node, error,
            "'%s' is inside a building or other solid: (%g, %g, %g) m has no open air within %g m",
            point->name, p[0], p[1], p[2], REACH * frame->cell);
    const int *cell = stencil->cells[0].cell;
    for (int axis = 0; axis < 3; axis++) centre[axis] = cell[axis] + 0.5;
    centre[2] -= txf_solids_ground_at(solids, cell);
    txf_frame_to_world(frame, centre, open);
    if (enclosed)
        return txf_node_fail(point->node, error,
                             "'%s' is inside a building or other solid at (%g, %g, %g) m; the nearest open "
                             "cell is at (%g, %g, %g) m",
                             point->name, p[0], p[1], p[2], open[0], open[1], open[2]);
    txf_case_warn(c, "%s: '%s' falls in a solid cell, and is moved %.3g m to the open one at (%g, %g, %g) m",
                  txf_node_place(point->node).text, point->name, distance * frame->cell, open[0], open[1],
                  open[2]);
    return true;
}

bool txf_place_point(txf_case *c, const txf_point *point, txf_stencil *stencil, double centre[3],
                     txf_error *error) {
    const txf_solids *solids = txf_solids_owner(c->solids, point->position);
    if (!check_inside(c, point, error) || !place_on(c, solids, point, stencil, centre, error)) return false;
    txf_frame_convert(&solids->frame, &c->frame, centre, centre);
    return true;
}
