// Streamlines, as ribbons that face the camera and are coloured by the speed.
#include "core/base/hash.h"
#include "core/view/view.h"

static const double HALF_WIDTH = 0.0022; // of the picture's height

// Moves `position` by `length` along the velocity at `sample`. False where the air is still.
static bool advance(const txf_view *view, const txf_volume *volume, const double sample[3], double length,
                    double position[3]) {
    txf_point_values values = txf_volume_at(volume, sample);
    double speed = txf_speed_of(values);
    if (!(speed > 1e-3 * view->speeds.top)) return false;
    for (int axis = 0; axis < 3; axis++) position[axis] += length * (double)values.velocity[axis] / speed;
    return true;
}

static bool is_within(const txf_frame *frame, const double position[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (position[axis] < 0 || position[axis] > frame->cells[axis]) return false;
    return true;
}

static void find_edges(const txf_view *view, const txf_lens *lens, const txf_volume *volume,
                       const double position[3], txf_vertex edges[2]) {
    txf_point_values values = txf_volume_at(volume, position);
    double sight[3], across[3], edge[3];
    txf_subtract(position, lens->eye, sight);
    txf_cross(sight, (double[]){values.velocity[0], values.velocity[1], values.velocity[2]}, across);
    double half = HALF_WIDTH * lens->spread[1] * txf_norm(sight) / fmax(txf_norm(across), 1e-30);
    txf_colour colour =
        txf_scale_colour(&view->speeds, txf_scale_normalise(&view->speeds, txf_speed_of(values)));
    for (int side = 0; side < 2; side++) {
        for (int axis = 0; axis < 3; axis++)
            edge[axis] = position[axis] + (side ? half : -half) * across[axis];
        edges[side] = txf_vertex_at(edge, colour);
    }
}

// Integrates by the midpoint rule (RK2). A line caught in a wake ends at twice the domain's length.
static void integrate(txf_surfaces *surfaces, const txf_view *view, const txf_frame *frame,
                      const txf_volume *volume, const double seed[3], double step, txf_error *error) {
    txf_lens lens = txf_view_lens(view, frame);
    double position[3] = {seed[0], seed[1], seed[2]};
    txf_vertex from[2], to[2];
    find_edges(view, &lens, volume, position, to);
    for (int i = 0; i * fabs(step) < 2 * frame->cells[0]; i++) {
        double middle[3] = {position[0], position[1], position[2]};
        if (!advance(view, volume, position, step / 2, middle)) return;
        if (!advance(view, volume, middle, step, position) || !is_within(frame, position)) return;
        memcpy(from, to, sizeof to);
        find_edges(view, &lens, volume, position, to);
        if (!txf_surfaces_add_quad(surfaces, (txf_vertex[]){from[0], from[1], to[1], to[0]}, error)) return;
    }
}

// Seeds are denser near the ground, where the buildings bend the lines.
bool txf_streamlines_add(txf_surfaces *surfaces, const txf_view *view, const txf_frame *frame,
                         const txf_volume *volume, txf_error *error) {
    uint64_t random = 1;
    for (int line = 0; line < view->streamlines && !error->status; line++) {
        double seed[3], step = fmin(0.7 * volume->grid.stride, frame->cells[0] / 200.0);
        for (int axis = 0; axis < 3; axis++)
            seed[axis] = view->subject.lo[axis] +
                         pow(txf_random(&random), axis == 2 ? 2 : 1) * txf_bounds_side(&view->subject, axis);
        seed[2] = fmax(seed[2], 0.5);
        for (int direction = -1; direction <= 1 && is_within(frame, seed); direction += 2)
            integrate(surfaces, view, frame, volume, seed, direction * step, error);
    }
    return error->status == TXF_OK;
}
