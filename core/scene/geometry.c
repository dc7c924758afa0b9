#include "core/scene/geometry.h"

#include <math.h>
#include <string.h>

static bool add_shape(txf_geometry *geometry, txf_pool *pool, txf_shape shape, txf_error *error) {
    txf_shape *shapes = txf_pool_grow(pool, geometry->shapes, geometry->shape_count, sizeof shape, error);
    if (!shapes) return false;
    geometry->shapes = shapes;
    shapes[geometry->shape_count++] = shape;
    geometry->tallest = fmax(geometry->tallest, shape.hi[2]);
    return true;
}

bool txf_geometry_add_prism(txf_geometry *geometry, txf_pool *pool, const txf_edge *edges, int edge_count,
                            double base, double top, txf_error *error) {
    txf_shape shape = {.kind = TXF_PRISM,
                       .lo = {INFINITY, INFINITY, base},
                       .hi = {-INFINITY, -INFINITY, top},
                       .edges = edges,
                       .edge_count = edge_count};
    for (int i = 0; i < edge_count; i++)
        for (int axis = 0; axis < 2; axis++) {
            shape.lo[axis] = fmin(shape.lo[axis], edges[i].from[axis]);
            shape.hi[axis] = fmax(shape.hi[axis], edges[i].from[axis]);
        }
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
        shape.lo[axis] = shape.centre[axis] + fmin(run, 0) - reach;
        shape.hi[axis] = shape.centre[axis] + fmax(run, 0) + reach;
    }
    return add_shape(geometry, pool, shape, error);
}

bool txf_geometry_add_heights(txf_geometry *geometry, txf_pool *pool, const txf_raster *raster,
                              txf_error *error) {
    txf_shape shape = {.kind = TXF_HEIGHTS,
                       .lo = {INFINITY, INFINITY, 0},
                       .hi = {-INFINITY, -INFINITY, 0},
                       .raster = raster};
    const float *height = raster->heights;
    for (int row = 0; row < raster->rows; row++)
        for (int column = 0; column < raster->columns; column++, height++) {
            if (!(*height > 0)) continue;
            double west = raster->west + column * raster->pixel[0],
                   north = raster->north - row * raster->pixel[1];
            shape.lo[0] = fmin(shape.lo[0], west);
            shape.hi[0] = fmax(shape.hi[0], west + raster->pixel[0]);
            shape.lo[1] = fmin(shape.lo[1], north - raster->pixel[1]);
            shape.hi[1] = fmax(shape.hi[1], north);
            shape.hi[2] = fmax(shape.hi[2], (double)*height);
        }
    return shape.hi[2] > 0 ? add_shape(geometry, pool, shape, error)
                           : txf_fail(error, TXF_BAD_INPUT, "the raster has no height above 0");
}

// ---- Inside or outside

// Whether the vertical line through a point can meet the shape. For an outline it is exact: a ray from inside
// crosses an odd number of edges.
static bool covers(const txf_shape *shape, const double p[3]) {
    if (p[0] < shape->lo[0] || p[0] > shape->hi[0] || p[1] < shape->lo[1] || p[1] > shape->hi[1])
        return false;
    bool inside = shape->kind != TXF_PRISM;
    for (int i = 0; i < shape->edge_count; i++) {
        const double *a = shape->edges[i].from, *b = shape->edges[i].to;
        if ((a[1] > p[1]) != (b[1] > p[1]) && p[0] < a[0] + (p[1] - a[1]) * (b[0] - a[0]) / (b[1] - a[1]))
            inside = !inside;
    }
    return inside;
}

// For a point that the shape covers.
static bool contains(const txf_shape *shape, const double p[3]) {
    if (shape->kind == TXF_PRISM) return p[2] >= shape->lo[2] && p[2] < shape->hi[2];
    if (shape->kind == TXF_HEIGHTS) return p[2] >= 0 && p[2] < txf_raster_at(shape->raster, p);
    double squared = 0, along = 0; // a sphere's axis is zero
    for (int axis = 0; axis < 3; axis++) {
        double offset = p[axis] - shape->centre[axis];
        squared += offset * offset;
        along += offset * shape->axis[axis];
    }
    return along >= 0 && along <= shape->length && squared - along * along < shape->radius * shape->radius;
}

bool txf_geometry_encloses(const txf_geometry *geometry, const double point[3], double margin) {
    // Each corner of a small cube around the point must be in some shape, or under the ground.
    for (int corner = 0; corner < 8; corner++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) p[axis] = point[axis] + (corner >> axis & 1 ? margin : -margin);
        bool inside = p[2] < 0;
        for (int i = 0; i < geometry->shape_count && !inside; i++)
            inside = covers(&geometry->shapes[i], p) && contains(&geometry->shapes[i], p);
        if (!inside) return false;
    }
    return true;
}

// ---- On the lattice

typedef void conversion(const txf_frame *frame, const double world[3], double result[3]);

static void widen_to_bounds(const txf_shape *shape, const txf_frame *frame, conversion *convert, double lo[3],
                            double hi[3]) {
    for (int corner = 0; corner < 8; corner++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) p[axis] = (corner >> axis & 1 ? shape->hi : shape->lo)[axis];
        convert(frame, p, p);
        for (int axis = 0; axis < 3; axis++) {
            lo[axis] = fmin(lo[axis], p[axis]);
            hi[axis] = fmax(hi[axis], p[axis]);
        }
    }
}

void txf_geometry_bounds(const txf_geometry *geometry, const txf_frame *frame, double lo[3], double hi[3]) {
    for (int axis = 0; axis < 3; axis++) {
        lo[axis] = INFINITY;
        hi[axis] = -INFINITY;
    }
    for (int i = 0; i < geometry->shape_count; i++)
        widen_to_bounds(&geometry->shapes[i], frame, txf_frame_turn_to_lattice, lo, hi);
}

static txf_box cells_near(const txf_shape *shape, const txf_frame *frame, txf_box box) {
    double lo[3] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
    widen_to_bounds(shape, frame, txf_frame_to_lattice, lo, hi);
    txf_box near;
    for (int axis = 0; axis < 3; axis++) {
        near.lo[axis] = (int)fmin(fmax(floor(lo[axis]), box.lo[axis]), box.hi[axis]);
        near.hi[axis] = (int)fmin(fmax(ceil(hi[axis]), box.lo[axis]), box.hi[axis]);
    }
    return near;
}

bool txf_geometry_voxelize(const txf_geometry *geometry, const txf_frame *frame, txf_box box, uint8_t *solid,
                           txf_error *error) {
    // A hair off the centre, so that faces which pass through centres all fall the same way despite rounding.
    const double centre = 0.5 + 1e-7;
    memset(solid, 0, txf_box_cells(box));
    if (geometry->voxels && !txf_voxel_file_read(geometry->voxels, box, solid, error)) return false;
    for (int i = 0; i < geometry->shape_count; i++) {
        const txf_shape *shape = &geometry->shapes[i];
        txf_box near = cells_near(shape, frame, box),
                bottom = txf_box_slab(near, 2, near.lo[2], txf_min(near.lo[2] + 1, near.hi[2]));
        TXF_EACH_CELL(foot, bottom) {
            double p[3] = {foot[0] + centre, foot[1] + centre, 0};
            txf_frame_to_world(frame, p, p);
            if (!covers(shape, p)) continue;
            for (int z = near.lo[2]; z < near.hi[2]; z++) {
                p[2] = (z + centre) * frame->cell;
                if (contains(shape, p)) solid[txf_box_index(box, (int[]){foot[0], foot[1], z})] = 1;
            }
        }
    }
    return true;
}
