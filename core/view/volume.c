#include "core/view/volume.h"

txf_grid txf_grid_of(const txf_frame *frame, int stride) {
    return (txf_grid){txf_box_subsample(txf_frame_box(frame), stride), stride};
}

txf_grid txf_grid_for(const txf_frame *frame, int unit, double max_points, int max_side) {
    for (int stride = unit;; stride += unit) {
        txf_grid grid = txf_grid_of(frame, stride);
        const int *n = grid.box.hi;
        if ((double)txf_box_cells(grid.box) <= max_points && txf_max(n[0], txf_max(n[1], n[2])) <= max_side)
            return grid;
    }
}

txf_bounds txf_grid_bounds(const txf_grid *grid, txf_box box) {
    txf_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.lo[axis] = txf_grid_position(grid, box.lo[axis]) - 0.5 * grid->stride;
        bounds.hi[axis] = txf_grid_position(grid, box.hi[axis]) - 0.5 * grid->stride;
    }
    return bounds;
}

bool txf_volume_create(txf_volume *volume, txf_grid grid, txf_error *error) {
    *volume = (txf_volume){grid, txf_allocate(txf_box_cells(grid.box), sizeof *volume->points, error)};
    return volume->points != NULL;
}

txf_point_values txf_volume_at(const txf_volume *volume, const double position[3]) {
    txf_box box = volume->grid.box, around;
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = fmin(fmax((position[axis] - 0.5) / volume->grid.stride, 0), box.hi[axis] - 1);
        around.lo[axis] = (int)at[axis];
        around.hi[axis] = (int)ceil(at[axis]) + 1;
    }
    txf_point_values sum = {0};
    TXF_EACH_CELL(point, around) {
        const txf_point_values *values = &volume->points[txf_box_index(box, point)];
        float weight = (float)((1 - fabs(at[0] - point[0])) * (1 - fabs(at[1] - point[1])) *
                               (1 - fabs(at[2] - point[2])));
        sum.scalar += weight * values->scalar;
        for (int axis = 0; axis < 3; axis++) sum.velocity[axis] += weight * values->velocity[axis];
    }
    return sum;
}

txf_box txf_grid_points_in(const txf_grid *grid, const txf_frame *frame, const txf_frame *other,
                           txf_box box) {
    double lo[] = {box.lo[0], box.lo[1], box.lo[2]}, hi[] = {box.hi[0], box.hi[1], box.hi[2]};
    txf_frame_convert(other, frame, lo, lo);
    txf_frame_convert(other, frame, hi, hi);
    for (int axis = 0; axis < 3; axis++)
        box = txf_box_slab(box, axis, (int)ceil((lo[axis] - 0.5) / grid->stride),
                           (int)ceil((hi[axis] - 0.5) / grid->stride));
    return txf_box_intersect(box, grid->box);
}

void txf_volume_paste(txf_volume *volume, const txf_frame *frame, const txf_volume *part,
                      const txf_frame *part_frame, txf_box box) {
    txf_box points = txf_grid_points_in(&volume->grid, frame, part_frame, box);
    double first[] = {0.5, 0.5, 0.5}, step = volume->grid.stride * frame->cell / part_frame->cell;
    txf_frame_convert(frame, part_frame, first, first);
#pragma omp parallel for
    for (int z = points.lo[2]; z < points.hi[2]; z++) {
        txf_box layer = txf_box_slab(points, 2, z, z + 1);
        TXF_EACH_CELL(p, layer) {
            const double at[] = {first[0] + step * p[0], first[1] + step * p[1], first[2] + step * p[2]};
            volume->points[txf_box_index(volume->grid.box, p)] = txf_volume_at(part, at);
        }
    }
}

double txf_speed_of(txf_point_values values) {
    const float *u = values.velocity;
    return (double)sqrtf(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

txf_extremes txf_volume_extremes(const txf_volume *volume) {
    txf_extremes e = {0};
    for (size_t i = 0, count = txf_box_cells(volume->grid.box); i < count; i++) {
        double scalar = (double)volume->points[i].scalar, speed = txf_speed_of(volume->points[i]);
        if (scalar < e.min && isfinite(scalar)) e.min = scalar;
        if (scalar > e.max && isfinite(scalar)) e.max = scalar;
        if (speed > e.max_speed && isfinite(speed)) e.max_speed = speed;
    }
    return e;
}

txf_box txf_volume_above(const txf_volume *volume, double limit) {
    txf_box found = {0};
    const txf_point_values *next = volume->points;
    TXF_EACH_CELL(point, volume->grid.box) {
        if ((double)next++->scalar > limit && !txf_box_holds(found, point))
            found = txf_box_union(found, txf_box_of_cell(point));
    }
    return found;
}
