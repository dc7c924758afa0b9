#include "core/geometry/sampling.h"

#include <stdlib.h>

// A hair off the centre, so that faces which pass through centres all fall the same way despite rounding.
static const double CENTRE = 0.5 + 1e-7;

// For triangles: off the centre by more than the rounding of a file's floats, and on no diagonal.
static const double OFF_CENTRE[] = {0.50113, 0.50171, 0.50097};

// In cells. Triangles overlap by this much, so that no link slips between two. Dense samples would find the
// cracks of a mesh that the centres miss.
static const double OVERLAP = 1e-6, DENSE_OVERLAP = 0.01;

static int clamped(double value, int least, int most) { return (int)fmin(fmax(value, least), most); }

txf_box txf_samples_in(const txf_sample_grid *grid, txf_box cells) {
    for (int axis = 0; axis < 3; axis++)
        cells =
            txf_box_slab(cells, axis, cells.lo[axis] * grid->scale[axis], cells.hi[axis] * grid->scale[axis]);
    return cells;
}

int txf_sample_from(const txf_sample_grid *grid, int axis, double coordinate) {
    return clamped(ceil(coordinate * grid->scale[axis] - CENTRE), grid->box.lo[axis], grid->box.hi[axis]);
}

txf_box txf_samples_near(const txf_sample_grid *grid, const txf_bounds *bounds, double lift) {
    const txf_frame *frame = grid->frame;
    txf_bounds turned = TXF_NO_BOUNDS;
    txf_bounds_add_turned(&turned, bounds, frame);
    double origin[3];
    txf_frame_to_lattice(frame, (double[]){0, 0, lift}, origin);
    txf_box near;
    for (int axis = 0; axis < 3; axis++) {
        near.lo[axis] = txf_sample_from(grid, axis, origin[axis] + turned.lo[axis] / frame->cell);
        near.hi[axis] = txf_sample_from(grid, axis, origin[axis] + turned.hi[axis] / frame->cell);
    }
    return near;
}

void txf_sample_position(const txf_sample_grid *grid, const int sample[3], double world[3]) {
    for (int axis = 0; axis < 3; axis++) world[axis] = (sample[axis] + CENTRE) / grid->scale[axis];
    txf_frame_to_world(grid->frame, world, world);
}

// The even-odd rule: along each row, the samples between the first edge and the second are inside, and so on.
bool txf_scan_outline(const txf_sample_grid *grid, const txf_shape *prism,
                      void (*visit)(void *context, int x, int y), void *context, txf_error *error) {
    txf_box near = txf_box_footprint(txf_samples_near(grid, &prism->bounds, 0));
    if (!txf_box_cells(near)) return true;
    size_t edges = (size_t)prism->edge_count;
    double(*ends)[3] = txf_allocate(2 * edges, sizeof *ends, error);
    double *crossings = txf_allocate(edges, sizeof *crossings, error);
    for (size_t i = 0; ends && i < 2 * edges; i++) {
        const double *end = i % 2 ? prism->edges[i / 2].to : prism->edges[i / 2].from;
        txf_frame_to_lattice(grid->frame, (double[]){end[0], end[1], 0}, ends[i]);
    }
    for (int y = near.lo[1]; ends && crossings && y < near.hi[1]; y++) {
        size_t count = 0;
        for (size_t i = 0; i < edges; i++)
            count +=
                txf_crosses(ends[2 * i], ends[2 * i + 1], (y + CENTRE) / grid->scale[1], &crossings[count]);
        qsort(crossings, count, sizeof *crossings, txf_by_value);
        for (size_t i = 1; i < count; i += 2)
            for (int x = txf_sample_from(grid, 0, crossings[i - 1]),
                     end = txf_sample_from(grid, 0, crossings[i]);
                 x < end; x++)
                visit(context, x, y);
    }
    free(crossings);
    free(ends);
    return error->status == TXF_OK;
}

// How many steps, counting this one, `at` keeps its whole part while it grows by `slope` in each.
static double steps_in_link(double at, double slope) {
    return slope == 0  ? (double)INFINITY
           : slope > 0 ? ceil((floor(at) + 1 - at) / slope)
                       : floor((floor(at) - at) / slope) + 1;
}

// The corners are in samples from the first. Rows along v are scanned, one for each sample along u.
static void scan_along(const txf_triangle_scan *scan, double p[3][3], const double normal[3], int axis) {
    const txf_box box = scan->grid->box;
    const int u = axis == 0, v = axis == 2 ? 1 : 2, scale = scan->grid->scale[v];
    const double overlap = scale > 1 ? DENSE_OVERLAP * scale : OVERLAP, slope = -normal[v] / normal[axis];
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (int i = 0; i < 3; i++) txf_bounds_add(&bounds, p[i]);
    txf_intersection found = {.axis = axis, .run = 1, .normal = normal};
    for (int i = clamped(ceil(bounds.lo[u]), box.lo[u], box.hi[u]);
         i <= clamped(floor(bounds.hi[u]), box.lo[u] - 1, box.hi[u] - 1); i++) {
        double lo = INFINITY, hi = -INFINITY, at;
        for (int side = 0; side < 3; side++) {
            const double *a = p[side], *b = p[(side + 1) % 3];
            if (!txf_crosses((double[]){a[v], a[u]}, (double[]){b[v], b[u]}, i, &at)) continue;
            lo = fmin(lo, at - overlap);
            hi = fmax(hi, at + overlap);
        }
        for (int j = clamped(ceil(lo), box.lo[v], box.hi[v]),
                 last = clamped(floor(hi), box.lo[v] - 1, box.hi[v] - 1);
             j <= last; j += found.run) {
            at = p[0][axis] - (i - p[0][u]) * normal[u] / normal[axis] + (j - p[0][v]) * slope;
            if (scan->merges_runs && v == 2) found.run = clamped(steps_in_link(at, slope), 1, last - j + 1);
            found.at = fmin(fmax(at, bounds.lo[axis]), bounds.hi[axis]);
            found.sample[u] = i;
            found.sample[v] = j;
            found.sample[axis] = clamped(floor(found.at), box.lo[axis] - 1, box.hi[axis] - 1);
            scan->visit(scan->context, &found);
        }
    }
}

void txf_scan_triangle(const txf_triangle_scan *scan, const double *const corners[3], double lift) {
    double p[3][3], normal[3];
    for (int i = 0; i < 3; i++) {
        txf_frame_to_lattice(scan->grid->frame,
                             (double[]){corners[i][0], corners[i][1], corners[i][2] + lift}, p[i]);
        for (int axis = 0; axis < 3; axis++)
            p[i][axis] = p[i][axis] * scan->grid->scale[axis] - OFF_CENTRE[axis];
    }
    txf_normal(p[0], p[1], p[2], normal);
    for (int axis = 0; axis < 3; axis++)
        if (normal[axis] != 0) scan_along(scan, p, normal, axis);
}

void txf_scan_mesh(const txf_triangle_scan *scan, const txf_mesh *mesh, double lift) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *t = mesh->triangles[i];
        txf_scan_triangle(
            scan, (const double *[]){mesh->vertices[t[0]], mesh->vertices[t[1]], mesh->vertices[t[2]]}, lift);
    }
}
