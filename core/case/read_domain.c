#include <math.h>
#include <string.h>

#include "core/case/domain_fit.h"
#include "core/case/sections.h"

enum { MOST_CELLS = 1 << 20 }; // along an axis, so that the count of all cells fits in 64 bits

static txf_node *domain_of(txf_reader *r) {
    return txf_read_map(r, txf_read_required(r, txf_case_of(r)->tree, "domain"),
                        TXF_WORDS("cell", "centre", "size", "cells", "focus", "surroundings"));
}

// Its radius is 0 if there is no node.
static txf_circle read_circle(txf_reader *r, txf_node *node) {
    txf_node *map = txf_read_map(r, node, TXF_WORDS("centre", "radius")),
             *centre = txf_read_required(r, map, "centre");
    double position[3];
    txf_read_position(r, centre, false, position);
    return (txf_circle){{position[0], position[1]},
                        txf_read_quantity(r, txf_read_required(r, map, "radius"), TXF_LENGTH, TXF_POSITIVE)};
}

void txf_read_domain_centre(txf_reader *r) {
    txf_node *map = domain_of(r), *centre = txf_node_find(map, "centre");
    double position[3];
    txf_read_position(r, centre, false, position);
    if (position[2] != 0)
        txf_node_fail(centre, r->error,
                      "the domain's floor is z = 0; give the centre of the floor, without a height");
    txf_case_of(r)->frame.centre[0] = position[0];
    txf_case_of(r)->frame.centre[1] = position[1];
    txf_reading_case(r)->focus = read_circle(r, txf_node_find(map, "focus"));
}

static void set_cells(txf_reader *r, const txf_node *node, const double cells[3]) {
    if (fmax(cells[0], fmax(cells[1], cells[2])) > MOST_CELLS && !r->error->status)
        txf_error_set(r->error, TXF_NO_DEVICE,
                      "%s: a lattice of %.0f x %.0f x %.0f cells fits in no device: an axis can have %d. Use "
                      "a larger cell",
                      txf_node_place(node).text, cells[0], cells[1], cells[2], MOST_CELLS);
    for (int axis = 0; axis < 3 && !r->error->status; axis++)
        txf_case_of(r)->frame.cells[axis] = (int)cells[axis];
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
    double size[3], cells[3], cell = txf_case_of(r)->frame.cell;
    txf_read_quantities(r, node, 3, TXF_LENGTH, TXF_POSITIVE, size);
    bool whole = true;
    for (int axis = 0; axis < 3; axis++) {
        cells[axis] = fmax(round(size[axis] / cell), 1);
        whole &= fabs(size[axis] / cell - cells[axis]) < 1e-3;
    }
    if (!whole)
        txf_case_warn(txf_case_of(r), "%s: the domain is %g x %g x %g m, the nearest in whole cells",
                      txf_node_place(node).text, cells[0] * cell, cells[1] * cell, cells[2] * cell);
    set_cells(r, node, cells);
}

static void put_centre(txf_reader *r, txf_node *map) {
    const double *centre = txf_case_of(r)->frame.centre;
    txf_node_put(r->pool, map, "centre", r->error, "[%s, %s]", txf_exact(centre[0]).text,
                 txf_exact(centre[1]).text);
}

static void centre_on(txf_frame *frame, const txf_bounds *bounds) {
    double middle[] = {txf_bounds_middle(bounds, 0), txf_bounds_middle(bounds, 1), 0};
    txf_frame_turn_to_world(frame, middle, middle);
    for (int axis = 0; axis < 2; axis++) frame->centre[axis] = round(middle[axis] * 1e9) / 1e9;
}

static double relief_of(txf_case *c, const txf_frame *frame, const txf_bounds *area) {
    if (c->geometry.terrain.raster) txf_terrain_measure(&c->geometry.terrain, frame, area);
    return c->geometry.terrain.relief;
}

// A resumed run keeps its lattice, even if this release would choose another. With another cell or wind it
// is about to be refused.
static const txf_earlier_case *earlier_lattice(txf_reader *r) {
    const txf_frame *now = &txf_case_of(r)->frame,
                    *then = txf_reading_case(r)->earlier ? &txf_reading_case(r)->earlier->frame : NULL;
    return then && fabs(then->cell / now->cell - 1) < 1e-9 &&
                   hypot(then->along[0] - now->along[0], then->along[1] - now->along[1]) < 1e-9
               ? txf_reading_case(r)->earlier
               : NULL;
}

static void read_surroundings(txf_reader *r, txf_node *map, bool fitted) {
    txf_case *c = txf_case_of(r);
    txf_node *node = txf_node_find(map, "surroundings");
    if (!node && fitted && txf_reading_case(r)->focus.radius > 0 && c->geometry.shape_count) {
        txf_circle usual = earlier_lattice(r) ? txf_reading_case(r)->earlier->surroundings
                                              : txf_surroundings_of(c, txf_reading_case(r)->focus);
        if (usual.radius > 0)
            node = txf_node_put(r->pool, map, "surroundings", r->error,
                                "{centre: [%.12g, %.12g], radius: %.6g m}", usual.centre[0], usual.centre[1],
                                usual.radius);
    }
    if (!txf_node_is(node, "none")) c->geometry.surroundings = read_circle(r, node);
}

// Such a point is mostly in another coordinate system, and the domain would grow to take it in.
static void refuse_distant_points(txf_reader *r, const txf_node *map, const txf_contents *contents) {
    static const double FARTHEST = 100e3;
    const txf_bounds *sets[] = {&contents->sources, &contents->probes}, *solids = &contents->solids;
    for (int i = 0; i < 4; i++) {
        double gap =
            fmax(solids->lo[i % 2] - sets[i / 2]->lo[i % 2], sets[i / 2]->hi[i % 2] - solids->hi[i % 2]);
        if (gap > FARTHEST)
            txf_node_fail(
                map, r->error,
                "it cannot be fitted to a %s that is %.4g km from the geometry. Positions are in metres from "
                "the origin, unless they are given as lon and lat or as easting and northing",
                i / 2 ? "probe" : "source", gap / 1000);
    }
}

static void fit(txf_reader *r, txf_node *map, const txf_contents *unturned) {
    txf_case *c = txf_case_of(r);
    txf_frame *frame = &c->frame;
    double relief = relief_of(c, TXF_UNTURNED, &unturned->solids);
    if (c->geometry.voxels || fmax(c->geometry.tallest, relief) <= 0 || txf_node_find(map, "centre"))
        txf_node_fail(
            map, r->error,
            "give 'size' or 'cells'. Only a domain with geometry above the floor and no 'centre' is fitted");
    refuse_distant_points(r, map, unturned);
    txf_contents contents;
    if (r->error->status || !txf_contents_find(&contents, c, &txf_reading_case(r)->focus, frame, r->error))
        return;
    c->map_extent = txf_domain_reach(unturned, relief, frame->cell);
    if (earlier_lattice(r)) {
        memcpy(frame->cells, txf_reading_case(r)->earlier->frame.cells, sizeof frame->cells);
        memcpy(frame->centre, txf_reading_case(r)->earlier->frame.centre, sizeof frame->centre);
    } else {
        txf_bounds domain = txf_domain_fit(&contents, relief, frame->cell);
        double cells[3];
        for (int axis = 0; axis < 3; axis++)
            cells[axis] = round(txf_bounds_side(&domain, axis) / frame->cell);
        cells[2] += ceil(relief_of(c, frame, &domain) / frame->cell);
        set_cells(r, map, cells);
        centre_on(frame, &domain);
    }
    put_centre(r, map);
    txf_node_put(r->pool, map, "cells", r->error, "[%d, %d, %d]", frame->cells[0], frame->cells[1],
                 frame->cells[2]);
}

// The bounds of the focus, or else of the shapes, or else of the terrain, along a frame's axes.
static txf_bounds bounds_to_centre_on(txf_reader *r, const txf_frame *frame) {
    const txf_geometry *geometry = &txf_case_of(r)->geometry;
    txf_bounds bounds = txf_geometry_bounds(geometry, 0, frame);
    if (!geometry->shape_count && geometry->terrain.raster)
        txf_bounds_add_turned(&bounds, &geometry->terrain.known, frame);
    double centre[] = {txf_reading_case(r)->focus.centre[0], txf_reading_case(r)->focus.centre[1], 0};
    txf_frame_turn_to_lattice(frame, centre, centre);
    return txf_reading_case(r)->focus.radius > 0 || txf_bounds_are_empty(&bounds)
               ? (txf_bounds){{centre[0], centre[1]}, {centre[0], centre[1]}}
               : bounds;
}

// For a domain whose size is given. The maps cover it in any wind, though its centre may move with that.
static void place(txf_reader *r, txf_node *map) {
    txf_case *c = txf_case_of(r);
    txf_frame *frame = &c->frame;
    c->map_extent = (txf_circle){{frame->centre[0], frame->centre[1]},
                                 0.5 * frame->cell * hypot(frame->cells[0], frame->cells[1])};
    if (txf_node_find(map, "centre")) return;
    txf_bounds turned = bounds_to_centre_on(r, frame), unturned = bounds_to_centre_on(r, TXF_UNTURNED);
    centre_on(frame, &turned);
    put_centre(r, map);
    for (int axis = 0; axis < 2; axis++) c->map_extent.centre[axis] = txf_bounds_middle(&unturned, axis);
    c->map_extent.radius += 0.5 * hypot(txf_bounds_side(&unturned, 0), txf_bounds_side(&unturned, 1));
}

static void check_voxels(txf_reader *r, const txf_node *map) {
    const txf_frame *frame = &txf_case_of(r)->frame,
                    *prepared = &txf_voxel_file_header(txf_case_of(r)->geometry.voxels)->frame;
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
    txf_frame *frame = &txf_case_of(r)->frame;
    txf_node *map = domain_of(r), *size = txf_node_find(map, "size"), *cells = txf_node_find(map, "cells");
    frame->cell = txf_read_quantity(r, txf_read_required(r, map, "cell"), TXF_LENGTH, TXF_POSITIVE);
    txf_frame_aim(frame, txf_case_of(r)->wind.from);
    if (size && cells)
        txf_node_fail(cells, r->error,
                      "give 'size' or 'cells', not both. --set domain.size=null takes one away");
    bool fitted = !size && !cells;
    read_surroundings(r, map, fitted);
    txf_geometry *geometry = &txf_case_of(r)->geometry;
    txf_contents contents = {0};
    if (!r->error->status && (fitted || geometry->surroundings.radius > 0))
        txf_contents_find(&contents, txf_case_of(r), &txf_reading_case(r)->focus,
                          &(txf_frame){.cell = frame->cell, .along = {1, 0}}, r->error);
    if (r->error->status) return;

    if (size) read_size(r, size);
    if (cells) read_cells(r, cells);
    if (fitted)
        fit(r, map, &contents);
    else
        place(r, map);
    if (r->error->status) return;

    if (geometry->surroundings.radius > 0 && !geometry->voxels) geometry->tallest = contents.solids.hi[2];
    txf_bounds floor = txf_frame_bounds(frame);
    if (relief_of(txf_case_of(r), frame, &floor) >= floor.hi[2])
        txf_node_fail(map, r->error, "it is %g m high, and the terrain rises by %.4g m in it", floor.hi[2],
                      txf_case_of(r)->geometry.terrain.relief);
    if (txf_case_of(r)->geometry.voxels) check_voxels(r, map);
    txf_read_check_files(r);
}
