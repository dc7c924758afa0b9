#include "core/geometry/frame.h"

#include <math.h>

void txf_frame_aim(txf_frame *frame, double wind_from) {
    double bearing = fmod(wind_from, 360) * M_PI / 180;
    frame->along[0] = -sin(bearing);
    frame->along[1] = -cos(bearing);
    for (int i = 0; i < 2 && fmod(wind_from, 90) == 0; i++)
        frame->along[i] = round(frame->along[i]) + 0.0; // no -0
}

static void turn(double cosine, double sine, const double from[3], double to[3]) {
    double x = from[0], y = from[1];
    to[0] = cosine * x - sine * y;
    to[1] = sine * x + cosine * y;
    to[2] = from[2];
}

void txf_frame_turn_to_lattice(const txf_frame *frame, const double world[3], double lattice[3]) {
    turn(frame->along[0], -frame->along[1], world, lattice);
}

void txf_frame_turn_to_world(const txf_frame *frame, const double lattice[3], double world[3]) {
    turn(frame->along[0], frame->along[1], lattice, world);
}

void txf_frame_to_lattice(const txf_frame *frame, const double world[3], double lattice[3]) {
    txf_frame_turn_to_lattice(
        frame, (double[]){world[0] - frame->centre[0], world[1] - frame->centre[1], world[2]}, lattice);
    for (int axis = 0; axis < 2; axis++)
        lattice[axis] = lattice[axis] / frame->cell + 0.5 * frame->cells[axis];
    lattice[2] /= frame->cell;
}

void txf_frame_to_world(const txf_frame *frame, const double lattice[3], double world[3]) {
    for (int axis = 0; axis < 3; axis++)
        world[axis] = (lattice[axis] - (axis < 2 ? 0.5 * frame->cells[axis] : 0)) * frame->cell;
    txf_frame_turn_to_world(frame, world, world);
    for (int axis = 0; axis < 2; axis++) world[axis] += frame->centre[axis];
}

// Clamped to [0, last], and 0 for a NaN. Maps call this for every pixel, and fmin is a library call.
static double between(double value, int last) { return value > 0 ? (value < last ? value : last) : 0; }

int txf_frame_bracket(const txf_frame *frame, int axis, double coordinate, double *weight) {
    double from_first = between(coordinate - 0.5, frame->cells[axis] - 1);
    *weight = from_first - (int)from_first;
    return (int)from_first;
}

size_t txf_frame_column(const txf_frame *frame, const double lattice[2]) {
    size_t x = (size_t)between(lattice[0], frame->cells[0] - 1),
           y = (size_t)between(lattice[1], frame->cells[1] - 1);
    return y * (size_t)frame->cells[0] + x;
}

txf_bounds txf_frame_bounds(const txf_frame *frame) {
    txf_bounds bounds;
    txf_frame_to_world(frame, (double[3]){0}, bounds.lo);
    txf_frame_turn_to_lattice(frame, bounds.lo, bounds.lo);
    for (int axis = 0; axis < 3; axis++) bounds.hi[axis] = bounds.lo[axis] + frame->cells[axis] * frame->cell;
    return bounds;
}

txf_frame txf_frame_part(const txf_frame *frame, txf_box box, int coarsening) {
    txf_frame part = {coarsening * frame->cell, .along = {frame->along[0], frame->along[1]}};
    double middle[] = {0.5 * (box.lo[0] + box.hi[0]), 0.5 * (box.lo[1] + box.hi[1]), 0};
    txf_frame_to_world(frame, middle, middle);
    for (int axis = 0; axis < 2; axis++) part.centre[axis] = middle[axis];
    for (int axis = 0; axis < 3; axis++) part.cells[axis] = txf_box_size(box, axis) / coarsening;
    return part;
}

// Corners lie on whole cells of the finer lattice, so rounding the offset makes the result exact.
void txf_frame_convert(const txf_frame *from, const txf_frame *to, const double position[3],
                       double result[3]) {
    double corner[3] = {0}, scale = from->cell / to->cell, unit = fmin(scale, 1);
    txf_frame_to_world(from, corner, corner);
    txf_frame_to_lattice(to, corner, corner);
    for (int axis = 0; axis < 3; axis++)
        result[axis] = scale * position[axis] + unit * round(corner[axis] / unit);
}
