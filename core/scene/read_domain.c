#include <math.h>

#include "core/scene/reader.h"

enum { MOST_CELLS = 1 << 20 }; // along an axis, so that the count of all cells fits in 64 bits

static txf_node *domain_of(txf_reader *r) {
    return txf_read_map(r, txf_read_required(r, r->c->tree, "domain"),
                        TXF_WORDS("cell", "centre", "size", "cells", "focus"));
}

static txf_node *focus_of(txf_reader *r) {
    return txf_read_map(r, txf_node_find(domain_of(r), "focus"), TXF_WORDS("centre", "radius"));
}

void txf_read_domain_centre(txf_reader *r) {
    txf_node *centre = txf_node_find(domain_of(r), "centre");
    if (!centre && focus_of(r)) centre = txf_read_required(r, focus_of(r), "centre");
    double position[3];
    txf_read_position(r, centre, false, position);
    if (position[2] != 0)
        txf_node_fail(centre, r->error,
                      "the domain's floor is z = 0; give the centre of the floor, without a height");
    r->c->frame.centre[0] = position[0];
    r->c->frame.centre[1] = position[1];
}

static void set_cells(txf_reader *r, const txf_node *node, const double cells[3]) {
    if (fmax(cells[0], fmax(cells[1], cells[2])) > MOST_CELLS && !r->error->status)
        txf_error_set(r->error, TXF_NO_DEVICE,
                      "%s: a lattice of %.0f x %.0f x %.0f cells fits in no device: an axis can have %d. Use "
                      "a larger cell",
                      txf_node_place(node).text, cells[0], cells[1], cells[2], MOST_CELLS);
    for (int axis = 0; axis < 3 && !r->error->status; axis++) r->c->frame.cells[axis] = (int)cells[axis];
}

static void read_cells(txf_reader *r, txf_node *node) {
    double cells[3];
    txf_read_quantities(r, node, 3, TXF_NUMBER, TXF_POSITIVE, cells);
    for (int axis = 0; axis < 3; axis++)
        if (cells[axis] != floor(cells[axis]))
            txf_node_fail(node, r->error, "expected whole numbers of cells, not %g", cells[axis]);
    set_cells(r, node, cells);
}

static void read_size(txf_reader *r, txf_node *node) {
    double size[3], cells[3], cell = r->c->frame.cell;
    txf_read_quantities(r, node, 3, TXF_LENGTH, TXF_POSITIVE, size);
    bool whole = true;
    for (int axis = 0; axis < 3; axis++) {
        cells[axis] = fmax(round(size[axis] / cell), 1);
        whole &= fabs(size[axis] / cell - cells[axis]) < 1e-3;
    }
    if (!whole)
        txf_case_warn(r->c, "%s: the domain is %g x %g x %g m, the nearest in whole cells",
                      txf_node_place(node).text, cells[0] * cell, cells[1] * cell, cells[2] * cell);
    set_cells(r, node, cells);
}

// The bounds of the focus, or else of the shapes, or else of the terrain, along a frame's axes.
static txf_bounds find_subject(txf_reader *r, const txf_frame *frame) {
    const txf_geometry *geometry = &r->c->geometry;
    txf_bounds subject = txf_geometry_bounds(geometry, 0, frame);
    if (!geometry->shape_count && geometry->terrain.raster)
        txf_bounds_add_turned(&subject, &geometry->terrain.known, frame);
    if (!focus_of(r)) return isinf(subject.lo[0]) ? (txf_bounds){0} : subject;
    double centre[3],
        radius = txf_read_quantity(r, txf_read_required(r, focus_of(r), "radius"), TXF_LENGTH, TXF_POSITIVE);
    txf_read_position(r, txf_read_required(r, focus_of(r), "centre"), false, centre);
    txf_frame_turn_to_lattice(frame, centre, centre);
    return (txf_bounds){{centre[0] - radius, centre[1] - radius}, {centre[0] + radius, centre[1] + radius}};
}

static void set_centre(txf_reader *r, txf_node *map, const txf_bounds *bounds) {
    txf_frame *frame = &r->c->frame;
    double middle[] = {txf_bounds_middle(bounds, 0), txf_bounds_middle(bounds, 1), 0};
    txf_frame_turn_to_world(frame, middle, middle);
    for (int axis = 0; axis < 2; axis++) frame->centre[axis] = round(middle[axis] * 1e9) / 1e9;
    txf_node_put(r->pool, map, "centre", r->error, "[%s, %s]", txf_exact(frame->centre[0]).text,
                 txf_exact(frame->centre[1]).text);
}

static double relief_of(txf_case *c, const txf_frame *frame, const txf_bounds *area) {
    if (c->geometry.terrain.raster) txf_terrain_measure(&c->geometry.terrain, frame, area);
    return c->geometry.terrain.relief;
}

static void fit(txf_reader *r, txf_node *map, txf_bounds bounds, double height) {
    txf_frame *frame = &r->c->frame;
    if (r->c->geometry.voxels || height <= 0 || txf_node_find(map, "centre")) {
        txf_node_fail(
            map, r->error,
            "give 'size' or 'cells'. Only a domain with geometry above the floor and no 'centre' is fitted");
        return;
    }
    const double before[] = {TXF_UPWIND * height, TXF_BESIDE * height},
                 after[] = {TXF_DOWNWIND * height, TXF_BESIDE * height};
    double cells[3];
    for (int axis = 0; axis < 2; axis++) {
        // Whole cells, so that a box's faces are cells' faces.
        bounds.lo[axis] -= ceil(before[axis] / frame->cell) * frame->cell;
        cells[axis] = ceil((txf_bounds_side(&bounds, axis) + after[axis]) / frame->cell - 1e-9);
        bounds.hi[axis] = bounds.lo[axis] + cells[axis] * frame->cell;
    }
    cells[2] = ceil(
        (relief_of(r->c, frame, &bounds) + r->c->geometry.tallest + TXF_ABOVE * height) / frame->cell - 1e-9);
    set_cells(r, map, cells);
    set_centre(r, map, &bounds);
    txf_node_put(r->pool, map, "cells", r->error, "[%d, %d, %d]", frame->cells[0], frame->cells[1],
                 frame->cells[2]);
}

// A circle that would hold the domain in any wind. `fitted_to` is a height, or 0.
static void set_map_circle(txf_reader *r, const txf_bounds *subject, bool centred, double fitted_to) {
    txf_case *c = r->c;
    // A turned subject is bounded by the corners of its own bounds, so its middle moves a little.
    double radius = 0.5 * hypot(txf_bounds_side(subject, 0), txf_bounds_side(subject, 1)),
           cell = c->frame.cell;
    for (int axis = 0; axis < 2; axis++)
        c->map_centre[axis] = centred ? c->frame.centre[axis] : txf_bounds_middle(subject, axis);
    c->map_radius =
        fitted_to > 0
            ? hypot(radius + TXF_DOWNWIND * fitted_to + cell, radius + TXF_BESIDE * fitted_to + cell)
            : 0.5 * cell * hypot(c->frame.cells[0], c->frame.cells[1]) + (centred ? 0 : radius);
}

static void check_voxels(txf_reader *r, const txf_node *map) {
    const txf_frame *frame = &r->c->frame, *prepared = &txf_voxel_file_header(r->c->geometry.voxels)->frame;
    bool same = fabs(frame->cell / prepared->cell - 1) < 1e-9;
    for (int axis = 0; axis < 3; axis++) same &= frame->cells[axis] == prepared->cells[axis];
    for (int axis = 0; axis < 2; axis++)
        same &= fabs(frame->centre[axis] - prepared->centre[axis]) < 1e-6 * frame->cell &&
                fabs(frame->along[axis] - prepared->along[axis]) < 1e-9;
    if (!same)
        txf_node_fail(map, r->error,
                      "the voxels were prepared for another lattice. To change 'domain' or 'wind.from', run "
                      "'texelflow prepare' "
                      "on the original case with that --set");
}

void txf_read_domain(txf_reader *r) {
    txf_frame *frame = &r->c->frame;
    txf_node *map = domain_of(r), *size = txf_node_find(map, "size"), *cells = txf_node_find(map, "cells");
    frame->cell = txf_read_quantity(r, txf_read_required(r, map, "cell"), TXF_LENGTH, TXF_POSITIVE);
    txf_frame_aim(frame, r->c->wind.from);
    if (size && cells)
        txf_node_fail(cells, r->error,
                      "give 'size' or 'cells', not both. --set domain.size=null takes one away");
    txf_bounds subject = find_subject(r, frame), unturned = find_subject(r, TXF_UNTURNED);
    if (r->error->status) return;

    bool centred = txf_node_find(map, "centre");
    double height =
        size || cells ? 0 : fmax(r->c->geometry.tallest, relief_of(r->c, TXF_UNTURNED, &unturned));
    if (size) read_size(r, size);
    if (cells) read_cells(r, cells);
    if (!size && !cells) fit(r, map, subject, height);
    if (!txf_node_find(map, "centre")) set_centre(r, map, &subject);
    if (r->error->status) return;

    set_map_circle(r, &unturned, centred, height);
    txf_bounds floor = txf_frame_bounds(frame);
    if (relief_of(r->c, frame, &floor) >= floor.hi[2])
        txf_node_fail(map, r->error, "it is %g m high, and the terrain rises by %.4g m in it", floor.hi[2],
                      r->c->geometry.terrain.relief);
    if (r->c->geometry.voxels) check_voxels(r, map);
    txf_read_check_files(r);
}
