#include "core/view/camera.h"

static const double SPREAD = 0.3, DEGREE = M_PI / 180;

txf_lens txf_lens_of(const txf_camera *camera, const txf_frame *frame, double aspect) {
    double azimuth = camera->azimuth * DEGREE, elevation = camera->elevation * DEGREE;
    txf_lens lens = {
        .right = {-cos(azimuth), sin(azimuth), 0},
        .forward = {-sin(azimuth) * cos(elevation), -cos(azimuth) * cos(elevation), -sin(elevation)},
        .spread = {SPREAD * aspect, SPREAD}};
    txf_frame_turn_to_lattice(frame, lens.right, lens.right);
    txf_frame_turn_to_lattice(frame, lens.forward, lens.forward);
    txf_cross(lens.right, lens.forward, lens.up);
    for (int axis = 0; axis < 3; axis++)
        lens.eye[axis] = camera->target[axis] - camera->distance * lens.forward[axis];
    return lens;
}

bool txf_lens_project(const txf_lens *lens, const double position[3], double point[2]) {
    double offset[3];
    txf_subtract(position, lens->eye, offset);
    double depth = txf_dot(offset, lens->forward);
    point[0] = txf_dot(offset, lens->right) / (depth * lens->spread[0]);
    point[1] = txf_dot(offset, lens->up) / (depth * lens->spread[1]);
    return depth > 0;
}

void txf_lens_ray(const txf_lens *lens, const double point[2], double ray[3]) {
    double right = point[0] * lens->spread[0], up = point[1] * lens->spread[1],
           length = sqrt(1 + right * right + up * up);
    for (int axis = 0; axis < 3; axis++)
        ray[axis] = (lens->forward[axis] + right * lens->right[axis] + up * lens->up[axis]) / length;
}

txf_camera txf_camera_default(const txf_frame *frame) {
    double downwind = atan2(frame->along[0], frame->along[1]) / DEGREE;
    return (txf_camera){.azimuth = fmod(downwind + 360 + 125, 360), .elevation = 34};
}

void txf_camera_fit(txf_camera *camera, const txf_frame *frame, const txf_bounds *bounds, double aspect) {
    for (int axis = 0; axis < 3; axis++) camera->target[axis] = txf_bounds_middle(bounds, axis);
    camera->target[2] -= 0.25 * txf_bounds_side(bounds, 2); // most of a plume is near its foot
    txf_lens lens = txf_lens_of(camera, frame, aspect);
    camera->distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double offset[3];
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = (corner >> axis & 1 ? bounds->hi : bounds->lo)[axis] - camera->target[axis];
        double needed = fmax(fabs(txf_dot(offset, lens.right)) / lens.spread[0],
                             fabs(txf_dot(offset, lens.up)) / lens.spread[1]);
        camera->distance = fmax(camera->distance, needed - txf_dot(offset, lens.forward));
    }
}
