// The samples inside the solids. A mesh gets its inside by a flood fill: its triangles cut the links between
// neighbouring samples, and what the open air then cannot reach is solid. So it does not matter which way
// they face, or how they overlap.
#include "core/geometry/flood_fill.h"
#include "core/geometry/voxelize_steps.h"

static int ground_under(const txf_solids *solids, const txf_sample_grid *grid, const int column[2]) {
    return txf_solids_ground_at(solids, (int[]){column[0] / grid->scale[0], column[1] / grid->scale[1]});
}

typedef struct extrusion {
    const txf_solids *solids;
    const txf_sample_grid *grid;
    txf_spans *inside;
    int lo, hi;
    double drape; // in cells: its height above each column's ground, or 0 for a level top
} extrusion;

static void extrude(void *context, int x, int y) {
    const extrusion *e = context;
    int hi = e->drape > 0
                 ? txf_sample_from(e->grid, 2, ground_under(e->solids, e->grid, (int[]){x, y}) + e->drape)
                 : e->hi;
    txf_spans_add(e->inside, x, y, e->lo, hi);
}

static void add_heights(const txf_solids *solids, const txf_sample_grid *grid, const txf_raster *raster,
                        txf_box plan, txf_spans *inside) {
    TXF_EACH_CELL(column, plan) {
        double p[3];
        txf_sample_position(grid, column, p);
        double cells = txf_raster_at(raster, p) / solids->frame.cell;
        if (cells > 0)
            txf_spans_add(inside, column[0], column[1], 0,
                          txf_sample_from(grid, 2, ground_under(solids, grid, column) + cells));
    }
}

static void add_round(const txf_sample_grid *grid, const txf_shape *shape, txf_box plan, double lift,
                      txf_spans *inside) {
    TXF_EACH_CELL(column, plan) {
        double p[3], z[2];
        txf_sample_position(grid, column, p);
        if (txf_round_chord(shape, p, z))
            txf_spans_add(inside, column[0], column[1],
                          txf_sample_from(grid, 2, (z[0] + lift) / grid->frame->cell),
                          txf_sample_from(grid, 2, (z[1] + lift) / grid->frame->cell));
    }
}

static bool add_shape(const txf_solids *solids, const txf_sample_grid *grid, const txf_shape *shape,
                      txf_spans *inside, txf_error *error) {
    double lift = txf_solids_lift(solids, shape);
    txf_box near = txf_samples_near(grid, &shape->bounds, lift);
    if (shape->kind == TXF_PRISM) {
        // On a slope, the walls of one that stands on the ground go on down to it.
        extrusion e = {
            solids,     grid,
            inside,     shape->bounds.lo[2] <= 0 ? 0 : near.lo[2],
            near.hi[2], txf_solids_is_draped(solids, shape) ? shape->bounds.hi[2] / solids->frame.cell : 0};
        return txf_scan_outline(grid, shape, extrude, &e, error);
    }
    if (shape->kind == TXF_HEIGHTS)
        add_heights(solids, grid, shape->raster, txf_box_footprint(near), inside);
    else
        add_round(grid, shape, txf_box_footprint(near), lift, inside);
    return true;
}

static void cut_links(void *cuts, const txf_intersection *at) {
    txf_spans_add((txf_spans *)cuts + at->axis, at->sample[0], at->sample[1], at->sample[2],
                  at->sample[2] + at->run);
}

static void add_mesh(const txf_triangle_scan *scan, const txf_mesh *mesh, double lift) {
    txf_scan_mesh(scan, mesh, lift);
    for (int i = 0; i < mesh->patch_count; i++)
        txf_scan_triangle(
            scan, (const double *[]){mesh->patches[i][0], mesh->patches[i][1], mesh->patches[i][2]}, lift);
}

bool txf_find_inside(const txf_solids *solids, const txf_sample_grid *grid, txf_spans *inside,
                     txf_error *error) {
    const txf_geometry *geometry = solids->geometry;
    txf_spans cuts[3] = {0};
    txf_triangle_scan scan = {grid, .merges_runs = true, cut_links, cuts};
    bool ok = true, has_mesh = false;
    for (int i = 0; ok && i < geometry->shape_count; i++) {
        const txf_shape *shape = &geometry->shapes[i];
        if (shape->mesh)
            add_mesh(&scan, shape->mesh, txf_solids_lift(solids, shape));
        else
            ok = add_shape(solids, grid, shape, inside, error);
        has_mesh |= shape->mesh != NULL;
    }
    if (has_mesh) txf_seal_interfaces(solids, grid, cuts);
    bool floods = has_mesh || grid->scale[2] == 1; // dense samples need it only for meshes

    txf_box plan = geometry->terrain.raster ? txf_box_footprint(grid->box) : (txf_box){0};
    TXF_EACH_CELL(column, plan)
    txf_spans_add(inside, column[0], column[1], 0,
                  txf_sample_from(grid, 2, ground_under(solids, grid, column)));
    for (int axis = 0; axis < 3; axis++) ok = ok && txf_spans_merge(&cuts[axis], error);
    ok = ok && txf_spans_merge(inside, error) &&
         (!floods || txf_flood_fill(inside, cuts, grid->box, solids->open_below, error));
    for (int axis = 0; axis < 3; axis++) txf_spans_free(&cuts[axis]);
    return ok;
}
