#include "core/solid/geometry.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 4000000 };

static bool add_shape(txf_geometry *geometry, txf_pool *pool, txf_shape shape, txf_error *error) {
    if (geometry->shape_count == MOST_SHAPES)
        return txf_fail(error, TXF_BAD_INPUT, "the case has more than the limit of %d solids", MOST_SHAPES);
    txf_shape *shapes = txf_pool_grow(pool, geometry->shapes, geometry->shape_count, sizeof shape, error);
    if (!shapes) return false;
    geometry->shapes = shapes;
    shapes[geometry->shape_count++] = shape;
    geometry->tallest =
        fmax(geometry->tallest, shape.bounds.hi[2] - (shape.in_elevations ? shape.bounds.lo[2] : 0));
    return true;
}

bool txf_geometry_add_prism(txf_geometry *geometry, txf_pool *pool, const txf_edge *edges, int edge_count,
                            double base, double top, txf_error *error) {
    txf_shape shape = {.kind = TXF_PRISM, .bounds = TXF_NO_BOUNDS, .edges = edges, .edge_count = edge_count};
    for (int i = 0; i < edge_count; i++)
        txf_bounds_add(&shape.bounds, (double[]){edges[i].from[0], edges[i].from[1], base});
    shape.bounds.hi[2] = top;
    return edge_count == 0 || add_shape(geometry, pool, shape, error);
}

bool txf_geometry_add_block(txf_geometry *geometry, txf_pool *pool, const double corners[8], double base,
                            double top, txf_error *error) {
    txf_edge *edges = txf_pool_allocate(pool, 4, sizeof *edges, error);
    for (size_t i = 0; edges && i < 4; i++) {
        const double *from = corners + 2 * i, *to = corners + 2 * ((i + 1) % 4);
        edges[i] = (txf_edge){{from[0], from[1]}, {to[0], to[1]}};
    }
    return edges && txf_geometry_add_prism(geometry, pool, edges, 4, base, top, error);
}

bool txf_geometry_add_round(txf_geometry *geometry, txf_pool *pool, txf_shape shape, txf_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        double reach = shape.radius * sqrt(fmax(1 - shape.axis[axis] * shape.axis[axis], 0)),
               run = shape.length * shape.axis[axis];
        shape.bounds.lo[axis] = shape.centre[axis] + fmin(run, 0) - reach;
        shape.bounds.hi[axis] = shape.centre[axis] + fmax(run, 0) + reach;
    }
    return add_shape(geometry, pool, shape, error);
}

bool txf_geometry_add_heights(txf_geometry *geometry, txf_pool *pool, const txf_raster *raster,
                              txf_error *error) {
    txf_shape shape = {.kind = TXF_HEIGHTS, .bounds = txf_raster_bounds(raster, 0), .raster = raster};
    shape.bounds.lo[2] = 0;
    return shape.bounds.hi[2] > 0 ? add_shape(geometry, pool, shape, error)
                                  : txf_fail(error, TXF_BAD_INPUT, "the raster has no height above 0");
}

bool txf_geometry_add_mesh(txf_geometry *geometry, txf_pool *pool, const txf_mesh *mesh, bool in_elevations,
                           txf_error *error) {
    if (!mesh->triangle_count) return txf_fail(error, TXF_BAD_INPUT, "none of its triangles has any area");
    return add_shape(
        geometry, pool,
        (txf_shape){
            .kind = TXF_MESH, .bounds = txf_mesh_bounds(mesh), .mesh = mesh, .in_elevations = in_elevations},
        error);
}

// ---- Inside or outside

bool txf_round_contains(const txf_shape *shape, const double point[3]) {
    double offset[3];
    txf_subtract(point, shape->centre, offset);
    double along = txf_dot(offset, shape->axis); // a sphere's axis is zero
    return along >= 0 && along <= shape->length &&
           txf_dot(offset, offset) - along * along < shape->radius * shape->radius;
}

static bool contains(const txf_shape *shape, const double p[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (p[axis] < shape->bounds.lo[axis] || p[axis] >= shape->bounds.hi[axis]) return false;
    if (shape->kind == TXF_HEIGHTS) return p[2] < txf_raster_at(shape->raster, p);
    if (shape->kind == TXF_CYLINDER || shape->kind == TXF_SPHERE) return txf_round_contains(shape, p);
    bool inside = false; // a ray from inside an outline crosses an odd number of edges
    for (int i = 0; i < shape->edge_count; i++) {
        double x;
        inside ^= txf_crosses(shape->edges[i].from, shape->edges[i].to, p[1], &x) && p[0] < x;
    }
    return inside;
}

bool txf_geometry_encloses(const txf_geometry *geometry, const double point[3], double margin) {
    // Each corner of a small cube around the point must be in some shape, or under the ground.
    for (int corner = 0; corner < 8; corner++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) p[axis] = point[axis] + (corner >> axis & 1 ? margin : -margin);
        bool inside = p[2] < 0;
        for (int i = 0; i < geometry->shape_count && !inside; i++) inside = contains(&geometry->shapes[i], p);
        if (!inside) return false;
    }
    return true;
}

// ---- Bounds

void txf_bounds_add_turned(txf_bounds *turned, const txf_bounds *world, const txf_frame *frame) {
    for (int corner = 0; corner < 8; corner++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) p[axis] = (corner >> axis & 1 ? world->hi : world->lo)[axis];
        txf_frame_turn_to_lattice(frame, p, p);
        txf_bounds_add(turned, p);
    }
}

txf_bounds txf_geometry_bounds(const txf_geometry *geometry, int first, const txf_frame *frame) {
    txf_bounds bounds = TXF_NO_BOUNDS;
    for (int i = first; i < geometry->shape_count; i++)
        txf_bounds_add_turned(&bounds, &geometry->shapes[i].bounds, frame);
    return bounds;
}
