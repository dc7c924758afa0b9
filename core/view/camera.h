// An orbit camera.
#pragma once

#include "core/geometry/frame.h"

typedef struct txf_camera {
    double target[3], distance;
    double azimuth;   // the compass bearing of the camera from its target, in degrees
    double elevation; // degrees above the horizon
} txf_camera;

// The camera's basis and projection, for the shaders. Picture coordinates run from -1 to 1, with y up.
typedef struct txf_lens {
    double eye[3], right[3], up[3], forward[3];
    double spread[2]; // the tangents of half the angles of view
} txf_lens;

// `aspect` is the picture's width over its height.
txf_lens txf_lens_of(const txf_camera *camera, const txf_frame *frame, double aspect);

// False if the position is behind the eye.
bool txf_lens_project(const txf_lens *lens, const double position[3], double point[2]);

// The unit vector from the eye through a point of the picture.
void txf_lens_ray(const txf_lens *lens, const double point[2], double ray[3]);

// The default camera: from the side and a little upwind, so that the wind blows to the right.
txf_camera txf_camera_default(const txf_frame *frame);

// Aims the camera at the bounds, from the shortest distance that shows all of them.
void txf_camera_fit(txf_camera *camera, const txf_frame *frame, const txf_bounds *bounds, double aspect);
