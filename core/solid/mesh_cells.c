// The cells of meshes. Triangles cut the links between the centres of neighbouring cells, and what the open
// air then cannot reach is solid. So it does not matter which way they face, or how they overlap.
#include "core/solid/pockets.h"
#include "core/solid/solids.h"

// Where a cell is sampled: off its centre by more than the rounding of a file's floats, and on no diagonal.
static const double SAMPLE[] = {0.50113, 0.50171, 0.50097};

// In cells. Triangles overlap by this much, so that no link slips between two.
static const double OVERLAP = 1e-6;

// The link from a cell to the next along an axis, where a triangle passes through it.
typedef struct cut {
    int cell[3], axis;
    double along; // from 0 at that cell to 1 at the next; less or more for a triangle beyond the domain
    const double *normal;
} cut;

typedef struct scan scan;
struct scan {
    const txf_solids *solids;
    void (*take)(scan *s, const cut *c);
    const txf_spans *solid;
    txf_spans cuts[3];
    txf_spans walls, stubs; // thin ones: in the open, and beside other solids
};

static int clamped(double value, int least, int most) { return (int)fmin(fmax(value, least), most); }

// The corners are in cells from the first sample. All that lies beyond a face cuts the link through it.
static void scan_along(scan *s, double p[3][3], const double normal[3], int axis) {
    const int *cells = s->solids->frame.cells, u = axis == 0, v = axis == 2 ? 1 : 2;
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (int i = 0; i < 3; i++) txf_bounds_add(&bounds, p[i]);
    cut c = {.axis = axis, .normal = normal};
    for (int i = clamped(ceil(bounds.lo[u]), 0, cells[u]);
         i <= clamped(floor(bounds.hi[u]), -1, cells[u] - 1); i++) {
        double lo = INFINITY, hi = -INFINITY, at;
        for (int side = 0; side < 3; side++) {
            const double *a = p[side], *b = p[(side + 1) % 3];
            if (!txf_crosses((double[]){a[v], a[u]}, (double[]){b[v], b[u]}, i, &at)) continue;
            lo = fmin(lo, at - OVERLAP);
            hi = fmax(hi, at + OVERLAP);
        }
        for (int j = clamped(ceil(lo), 0, cells[v]), last = clamped(floor(hi), -1, cells[v] - 1); j <= last;
             j++) {
            at = p[0][axis] - ((i - p[0][u]) * normal[u] + (j - p[0][v]) * normal[v]) / normal[axis];
            at = fmin(fmax(at, bounds.lo[axis]), bounds.hi[axis]);
            c.cell[u] = i;
            c.cell[v] = j;
            c.cell[axis] = clamped(floor(at), -1, cells[axis] - 1);
            c.along = at - c.cell[axis];
            s->take(s, &c);
        }
    }
}

static void scan_triangle(scan *s, const double *const corners[3], double lift) {
    double p[3][3], normal[3];
    for (int i = 0; i < 3; i++) {
        txf_frame_to_lattice(&s->solids->frame,
                             (double[]){corners[i][0], corners[i][1], corners[i][2] + lift}, p[i]);
        txf_subtract(p[i], SAMPLE, p[i]);
    }
    txf_normal(p[0], p[1], p[2], normal);
    for (int axis = 0; axis < 3; axis++)
        if (normal[axis] != 0) scan_along(s, p, normal, axis);
}

static void scan_meshes(scan *s, void (*take)(scan *, const cut *), bool with_patches) {
    const txf_geometry *geometry = s->solids->geometry;
    s->take = take;
    for (int shape = 0; shape < geometry->shape_count; shape++) {
        const txf_mesh *mesh = geometry->shapes[shape].mesh;
        if (!mesh) continue;
        double lift = txf_solids_lift(s->solids, &geometry->shapes[shape]);
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            const uint32_t *t = mesh->triangles[i];
            scan_triangle(
                s, (const double *[]){mesh->vertices[t[0]], mesh->vertices[t[1]], mesh->vertices[t[2]]},
                lift);
        }
        for (int i = 0; with_patches && i < mesh->patch_count; i++)
            scan_triangle(
                s, (const double *[]){mesh->patches[i][0], mesh->patches[i][1], mesh->patches[i][2]}, lift);
    }
}

static void add_cell(txf_spans *set, const int cell[3]) {
    txf_spans_add(set, cell[0], cell[1], cell[2], cell[2] + 1);
}

static void note_cut(scan *s, const cut *c) { add_cell(&s->cuts[c->axis], c->cell); }

// A cut with air on both sides is in a wall that is thinner than a cell. The wall takes the cells near enough
// to its plane that not even a diagonal link passes through it.
static void note_thin_wall(scan *s, const cut *c) {
    int axis = c->axis;
    txf_box link = txf_box_slab(txf_box_of_cell(c->cell), axis, c->cell[axis], c->cell[axis] + 2);
    if (link.lo[axis] < 0 || link.hi[axis] > s->solids->frame.cells[axis] || txf_spans_meet(s->solid, link))
        return;
    double x = fabs(c->normal[0]), y = fabs(c->normal[1]), z = fabs(c->normal[2]);
    double reach = 0.5 * (x + y + z - fmin(x, fmin(y, z))) / fabs(c->normal[axis]);
    txf_spans *set = txf_spans_meet(s->solid, txf_box_grow(link, 1)) ? &s->stubs : &s->walls;
    TXF_EACH_CELL(cell, link) {
        if (fabs(cell[axis] - link.lo[axis] - c->along) <= reach) add_cell(set, cell);
    }
}

// Beside a solid, such a cut is mostly a corner of it that passes between two centres. It counts only if it
// joins a thin wall to the solid.
static bool add_thin_walls(scan *s, txf_spans *cells, txf_error *error) {
    enum { LONGEST_STUB = 3 };
    scan_meshes(s, note_thin_wall, false);
    if (!txf_spans_settle(&s->walls, error) || !txf_spans_settle(&s->stubs, error)) return false;
    txf_spans_add_all(cells, &s->walls);
    txf_box plan = txf_box_plan(s->stubs.box);
    TXF_EACH_CELL(foot, plan) {
        for (txf_stack stubs = txf_spans_at(&s->stubs, foot[0], foot[1]); stubs.first < stubs.end;
             stubs.first++)
            for (int cell[] = {foot[0], foot[1], stubs.first->lo}; cell[2] < stubs.first->hi; cell[2]++)
                if (txf_spans_meet(&s->walls, txf_box_grow(txf_box_of_cell(cell), LONGEST_STUB)))
                    add_cell(cells, cell);
    }
    return txf_spans_settle(cells, error);
}

bool txf_mesh_cells(const txf_solids *solids, txf_spans *cells, txf_error *error) {
    txf_box domain = txf_frame_box(&solids->frame);
    scan s = {.solids = solids, .solid = cells};
    scan_meshes(&s, note_cut, true);
    bool ok = true;
    for (int axis = 0; axis < 3; axis++) ok = ok && txf_spans_settle(&s.cuts[axis], error);
    ok = ok && txf_fill_pockets(cells, s.cuts, domain, solids->open_below, error);
    for (int axis = 0; axis < 3; axis++) txf_spans_free(&s.cuts[axis]);
    ok = ok && add_thin_walls(&s, cells, error) &&
         (!txf_box_cells(s.walls.box) || txf_fill_pockets(cells, s.cuts, domain, solids->open_below, error));
    txf_spans_free(&s.walls);
    txf_spans_free(&s.stubs);
    return ok;
}
