// Walls and decks that the cells' centres would miss, or leave holes in. Each line of centres is intersected
// with the solids' surfaces, and a short passage between parallel faces is a wall if the solid is a sheet
// there.
#include <stdlib.h>

#include "core/geometry/voxelize_steps.h"

// In cells, along a line. A longer passage holds a whole cell, which makes a tight wall at any angle.
static const double LONGEST_PASSAGE = 2;

// A sheet is at least this many times as wide and as long as it is thick. Houses are not. A low wall is only
// as high as it is thick, but longer than any row of houses.
static const double SHEET_WIDTH = 2, SHEET_LENGTH = 8, LOW_WALL_LENGTH = 30;

// Where a surface crosses a line of centres. The point is in cells, with the centre of cell i at i.
typedef struct crossing {
    double point[3], normal[3];
    int axis;
} crossing;

typedef struct search {
    txf_solids *solids;
    const txf_dense_samples *dense;
    double resolution; // in cells: the dense samples may miss what is thinner
    txf_pool pool;
    crossing *crossings;
    int count;
    double deck;  // the height of the level face that is being scanned
    double drape; // of the prism that is being scanned, in cells above the ground; or 0
    txf_error *error;
} search;

// Whether any dense sample next to point + distance * direction is solid.
static bool is_solid(const search *s, const double point[3], const double direction[3], double distance) {
    txf_box near;
    for (int axis = 0; axis < 3; axis++) {
        double sample = (point[axis] + distance * direction[axis] + 0.5) * s->dense->grid.scale[axis];
        near.lo[axis] = (int)floor(sample - 0.49);
        near.hi[axis] = (int)floor(sample + 0.49) + 1;
    }
    return (near.hi[2] <= 0 && !s->solids->open_below) || txf_spans_meet(&s->dense->inside, near);
}

static const double AXES[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static bool is_deep(const search *s, const crossing *c, int side) {
    for (int i = 0; i <= 2 * LONGEST_PASSAGE; i++)
        if (!is_solid(s, c->point, AXES[c->axis], side * (0.5 * i + 0.25))) return false;
    return true;
}

static void keep(search *s, crossing c) {
    if (s->error->status || is_deep(s, &c, 1) || is_deep(s, &c, -1)) return;
    crossing *crossings = txf_pool_grow(&s->pool, s->crossings, s->count, sizeof c, s->error);
    if (!crossings) return;
    s->crossings = crossings;
    crossings[s->count++] = c;
}

static void cross_triangle(void *context, const txf_intersection *at) {
    search *s = context;
    crossing c = {.axis = at->axis};
    for (int axis = 0; axis < 3; axis++) {
        c.point[axis] = axis == at->axis ? at->at : at->sample[axis];
        c.normal[axis] = at->normal[axis] / txf_norm(at->normal);
    }
    int column[2];
    for (int axis = 0; axis < 2; axis++)
        column[axis] = txf_min(txf_max((int)round(c.point[axis]), 0), s->solids->frame.cells[axis] - 1);
    if (s->drape > 0 && c.point[2] + 0.5 > txf_solids_ground_at(s->solids, column) + s->drape) return;
    // At the lattice's side a solid may have no samples, and would pass for a sheet.
    double margin = at->axis < 2 ? fmin(s->resolution, 0.25) - 0.5 : -0.5;
    if (at->at > margin && at->at < s->solids->frame.cells[at->axis] - 1 - margin) keep(s, c);
}

static void cross_deck(void *context, int x, int y) {
    search *s = context;
    keep(s, (crossing){{x, y, s->deck}, {0, 0, 1}, 2});
}

static void cross_prism(search *s, const txf_triangle_scan *scan, const txf_shape *prism, double lift) {
    bool raised = prism->bounds.lo[2] > 0;
    const txf_frame *frame = &s->solids->frame;
    s->drape = txf_solids_is_draped(s->solids, prism) ? prism->bounds.hi[2] / frame->cell : 0;
    const double z[] = {raised ? prism->bounds.lo[2] + lift : 0,
                        s->drape > 0 ? frame->cells[2] * frame->cell : prism->bounds.hi[2] + lift};
    for (const txf_edge *e = prism->edges; e < prism->edges + prism->edge_count; e++) {
        const double corners[4][3] = {{e->from[0], e->from[1], z[0]},
                                      {e->to[0], e->to[1], z[0]},
                                      {e->to[0], e->to[1], z[1]},
                                      {e->from[0], e->from[1], z[1]}};
        txf_scan_triangle(scan, (const double *[]){corners[0], corners[1], corners[2]}, 0);
        txf_scan_triangle(scan, (const double *[]){corners[0], corners[2], corners[3]}, 0);
    }
    s->drape = 0;
    for (int i = 0; raised && i < 2; i++) {
        s->deck = z[i] / s->solids->frame.cell - 0.501;
        if (s->deck < s->solids->frame.cells[2] - 0.5)
            txf_scan_outline(scan->grid, prism, cross_deck, s, s->error);
    }
}

// The two ends of a cylinder, as fans of triangles.
static void cross_caps(const txf_triangle_scan *scan, const txf_shape *cylinder, double lift) {
    enum { SIDES = 32 };
    double u[3], v[3], p[3][3];
    txf_cross(cylinder->axis, AXES[fabs(cylinder->axis[2]) < 0.9 ? 2 : 0], u);
    txf_cross(cylinder->axis, u, v);
    for (int i = 0; i < 2 * SIDES; i++) {
        for (int corner = 0; corner < 3; corner++) {
            double angle = 2 * M_PI * (i + corner) / SIDES,
                   radius = corner < 2 ? cylinder->radius / txf_norm(u) : 0;
            for (int axis = 0; axis < 3; axis++)
                p[corner][axis] = cylinder->centre[axis] +
                                  (i < SIDES ? 0 : cylinder->length) * cylinder->axis[axis] +
                                  radius * (cos(angle) * u[axis] + sin(angle) * v[axis]);
        }
        txf_scan_triangle(scan, (const double *[]){p[0], p[1], p[2]}, lift);
    }
}

// By axis and line; and along the line too, if `keys` is 3.
static int compare(const crossing *a, const crossing *b, int keys) {
    int order = a->axis - b->axis;
    for (int i = 1; !order && i <= keys; i++)
        order = txf_by_value(&a->point[(a->axis + i) % 3], &b->point[(a->axis + i) % 3]);
    return order;
}

static int by_place(const void *a, const void *b) {
    int order = compare(a, b, 3);
    for (int i = 0; !order && i < 3; i++)
        order = txf_by_value(((const crossing *)a)->normal + i, ((const crossing *)b)->normal + i);
    return order;
}

static bool in_one_solid(const search *s, const crossing *a, const crossing *b) {
    double gap = b->point[a->axis] - a->point[a->axis];
    return compare(a, b, 2) == 0 &&
           (gap < s->resolution ||
            (gap < LONGEST_PASSAGE && is_solid(s, a->point, AXES[a->axis], 0.5 * gap)));
}

// How far the solid goes on along a direction and stays thin, in thicknesses.
static double sheet_extent(const search *s, const crossing *middle, const double direction[3],
                           double thickness, double limit) {
    const double step = 0.25;
    double extent = step;
    for (int side = -1; side <= 1; side += 2)
        for (int i = 1; extent < limit; i++) {
            double p[3], clear = 0.5 * thickness + fmax(s->resolution, 0.25 * thickness);
            for (int axis = 0; axis < 3; axis++)
                p[axis] = middle->point[axis] + side * i * step * thickness * direction[axis];
            if (p[2] < -0.5 || !is_solid(s, p, middle->normal, 0) || is_solid(s, p, middle->normal, clear) ||
                is_solid(s, p, middle->normal, -clear))
                break;
            extent += step;
        }
    return extent;
}

static bool is_sheet(const search *s, const crossing *middle, double thickness) {
    if (thickness < s->resolution) return true;
    double level[3], across[3];
    txf_cross(middle->normal, AXES[fabs(middle->normal[2]) < 0.9 ? 2 : 0], level);
    double length = txf_norm(level);
    for (int axis = 0; axis < 3; axis++) level[axis] /= length;
    txf_cross(middle->normal, level, across);
    double a = sheet_extent(s, middle, level, thickness, SHEET_LENGTH),
           b = sheet_extent(s, middle, across, thickness, SHEET_LENGTH);
    if (fmax(a, b) < SHEET_LENGTH) return false;
    return fmin(a, b) >= SHEET_WIDTH ||
           (a > b && sheet_extent(s, middle, level, thickness, LOW_WALL_LENGTH) >= LOW_WALL_LENGTH);
}

// The wall takes the cells near enough to its middle plane that not even a diagonal link passes through it.
static void add_wall(const search *s, const crossing *middle, txf_spans *walls) {
    int axis = middle->axis, cell[] = {(int)middle->point[0], (int)middle->point[1], 0};
    double x = fabs(middle->normal[0]), y = fabs(middle->normal[1]), z = fabs(middle->normal[2]);
    double at = middle->point[axis],
           reach = 0.5 * (x + y + z - fmin(x, fmin(y, z))) / fabs(middle->normal[axis]);
    cell[2] = (int)middle->point[2];
    if (axis == 2) {
        int ground = txf_solids_ground_at(s->solids, cell);
        if (at < ground) return;                 // it is paving
        if (z > 0.99) at = fmax(at, ground + 1); // a canopy stays open below
    }
    for (cell[axis] = (int)ceil(at - reach); cell[axis] <= at + reach; cell[axis]++)
        if (txf_box_holds(txf_frame_box(&s->solids->frame), cell))
            txf_spans_add(walls, cell[0], cell[1], cell[2], cell[2] + 1);
}

static void examine_passage(const search *s, const crossing *in, const crossing *out, txf_spans *walls) {
    int axis = in->axis;
    const double *n = in->normal, length = out->point[axis] - in->point[axis];
    bool faces_line = fabs(n[axis]) >= 0.7 * fmax(fabs(n[0]), fmax(fabs(n[1]), fabs(n[2])));
    bool parallel = fabs(txf_dot(n, out->normal)) > 0.9;
    crossing middle = *in;
    middle.point[axis] += 0.5 * length;
    if (length >= LONGEST_PASSAGE || !faces_line || !parallel ||
        is_solid(s, in->point, AXES[axis], -s->resolution) ||
        is_solid(s, out->point, AXES[axis], s->resolution) || !is_sheet(s, &middle, length * fabs(n[axis])))
        return;
    add_wall(s, &middle, walls);
    // One that is askew meets its share of the dense samples. One along the grid may pass between them all.
    if (fabs(n[axis]) < 0.9999 || is_solid(s, middle.point, AXES[axis], 0)) return;
    s->solids->fidelity.true_volume += length * pow(s->solids->frame.cell, 3);
    s->solids->fidelity.true_frontal += axis == 0 ? pow(s->solids->frame.cell, 2) : 0;
}

// Where two walls meet, or a wall and a building, their cells may share only an edge. A diagonal link would
// pass.
static bool close_corners(const txf_spans *cells, txf_spans *walls, txf_error *error) {
    txf_spans added = {0};
    txf_box plan = txf_box_footprint(walls->box);
    TXF_EACH_CELL(p, plan) {
        for (txf_span_column column = txf_spans_at(walls, p[0], p[1]); column.first < column.end;
             column.first++)
            for (int z = column.first->lo; z < column.first->hi; z++)
                for (int diagonal = 0; diagonal < 4; diagonal++) {
                    int x = p[0] + (diagonal % 2 ? 1 : -1), y = p[1] + (diagonal / 2 ? 1 : -1);
                    const int around[3][3] = {{x, y, z}, {x, p[1], z}, {p[0], y, z}};
                    bool solid[3];
                    for (int i = 0; i < 3; i++)
                        solid[i] = txf_spans_meet(walls, txf_box_of_cell(around[i])) ||
                                   txf_spans_meet(cells, txf_box_of_cell(around[i]));
                    const int *gap = around[x > p[0] ? 1 : 2]; // the same from either side
                    if (solid[0] && !solid[1] && !solid[2]) txf_spans_add(&added, gap[0], gap[1], z, z + 1);
                }
    }
    bool ok = txf_spans_merge(&added, error);
    txf_spans_add_all(walls, &added);
    txf_spans_free(&added);
    return ok && txf_spans_merge(walls, error);
}

bool txf_find_thin_walls(txf_solids *solids, const txf_dense_samples *dense, txf_spans *walls,
                         txf_error *error) {
    search s = {.solids = solids, .dense = dense, .resolution = 1.5 / dense->grid.scale[0], .error = error};
    txf_sample_grid centres = txf_cell_centres(&solids->frame);
    centres.box = dense->cells;
    txf_triangle_scan scan = {&centres, .visit = cross_triangle, .context = &s};
    for (int i = 0; i < solids->geometry->shape_count; i++) {
        const txf_shape *shape = &solids->geometry->shapes[i];
        if (shape->mesh) txf_scan_mesh(&scan, shape->mesh, txf_solids_lift(solids, shape));
        if (shape->edges) cross_prism(&s, &scan, shape, txf_solids_lift(solids, shape));
        if (shape->kind == TXF_CYLINDER) cross_caps(&scan, shape, txf_solids_lift(solids, shape));
    }
    if (s.count) qsort(s.crossings, (size_t)s.count, sizeof *s.crossings, by_place);
    for (int first = 0, last; first < s.count; first = last + 1) {
        for (last = first;
             last + 1 < s.count && in_one_solid(&s, &s.crossings[last], &s.crossings[last + 1]);)
            last++;
        examine_passage(&s, &s.crossings[first], &s.crossings[last], walls);
    }
    txf_pool_free(&s.pool);
    return !error->status && txf_spans_merge(walls, error) && close_corners(&solids->cells, walls, error);
}
