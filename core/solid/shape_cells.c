// The cells of prisms, rounds and height rasters.
#include <stdlib.h>

#include "core/solid/solids.h"

// A hair off the centre, so that faces which pass through centres all fall the same way despite rounding.
static const double CENTRE = 0.5 + 1e-7;

// The first cell whose centre is at or beyond a coordinate, within the domain.
static int cell_from(const txf_frame *frame, int axis, double coordinate) {
    return (int)fmin(fmax(ceil(coordinate - CENTRE), 0), frame->cells[axis]);
}

static txf_box cells_near(const txf_shape *shape, const txf_frame *frame, double lift) {
    txf_bounds turned = TXF_NO_BOUNDS;
    txf_bounds_add_turned(&turned, &shape->bounds, frame);
    double origin[3];
    txf_frame_to_lattice(frame, (double[]){0, 0, lift}, origin);
    txf_box near;
    for (int axis = 0; axis < 3; axis++) {
        near.lo[axis] = cell_from(frame, axis, origin[axis] + turned.lo[axis] / frame->cell);
        near.hi[axis] = cell_from(frame, axis, origin[axis] + turned.hi[axis] / frame->cell);
    }
    return near;
}

// Along each row, the cells between the first edge and the second are inside, and so on.
static bool add_prism(const txf_shape *shape, const txf_frame *frame, txf_box near, txf_spans *cells,
                      txf_error *error) {
    size_t edges = (size_t)shape->edge_count;
    double(*ends)[3] = txf_allocate(2 * edges, sizeof *ends, error),
    *crossings = txf_allocate(edges, sizeof *crossings, error);
    for (size_t i = 0; ends && i < 2 * edges; i++) {
        const double *end = i % 2 ? shape->edges[i / 2].to : shape->edges[i / 2].from;
        txf_frame_to_lattice(frame, (double[]){end[0], end[1], 0}, ends[i]);
    }
    for (int y = near.lo[1]; ends && crossings && y < near.hi[1]; y++) {
        size_t count = 0;
        for (size_t i = 0; i < edges; i++)
            count += txf_crosses(ends[2 * i], ends[2 * i + 1], y + CENTRE, &crossings[count]);
        qsort(crossings, count, sizeof *crossings, txf_by_value);
        for (size_t i = 1; i < count; i += 2)
            for (int x = cell_from(frame, 0, crossings[i - 1]), end = cell_from(frame, 0, crossings[i]);
                 x < end; x++)
                txf_spans_add(cells, x, y, near.lo[2], near.hi[2]);
    }
    free(crossings);
    free(ends);
    return error->status == TXF_OK;
}

static void add_heights(const txf_shape *shape, const txf_solids *solids, txf_box plan, txf_spans *cells) {
    const txf_frame *frame = &solids->frame;
    TXF_EACH_CELL(foot, plan) {
        double p[] = {foot[0] + CENTRE, foot[1] + CENTRE, 0};
        txf_frame_to_world(frame, p, p);
        double height = txf_raster_at(shape->raster, p);
        if (height > 0)
            txf_spans_add(cells, foot[0], foot[1], 0,
                          cell_from(frame, 2, txf_solids_ground(solids, p) + height / frame->cell));
    }
}

static void add_round(const txf_shape *shape, const txf_frame *frame, txf_box near, double lift,
                      txf_spans *cells) {
    txf_box plan = txf_box_plan(near);
    TXF_EACH_CELL(foot, plan) {
        double p[] = {foot[0] + CENTRE, foot[1] + CENTRE, 0};
        txf_frame_to_world(frame, p, p);
        for (int z = near.lo[2]; z < near.hi[2]; z++) {
            p[2] = (z + CENTRE) * frame->cell - lift;
            if (txf_round_contains(shape, p)) txf_spans_add(cells, foot[0], foot[1], z, z + 1);
        }
    }
}

bool txf_shape_cells(const txf_solids *solids, const txf_shape *shape, txf_spans *cells, txf_error *error) {
    const txf_frame *frame = &solids->frame;
    double lift = txf_solids_lift(solids, shape);
    txf_box near = cells_near(shape, frame, lift);
    if (shape->kind == TXF_PRISM) {
        if (shape->bounds.lo[2] <= 0) near.lo[2] = 0; // on a slope, its walls go on down to the ground
        return !txf_box_cells(near) || add_prism(shape, frame, near, cells, error);
    }
    if (shape->kind == TXF_HEIGHTS)
        add_heights(shape, solids, txf_box_plan(near), cells);
    else
        add_round(shape, frame, near, lift, cells);
    return true;
}
