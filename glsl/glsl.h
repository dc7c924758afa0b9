// The two OpenGL back ends. They share the context and textures, and differ in the shader stage used.
#pragma once

#include "core/device/device.h"

// A kernel is a fragment shader, and running it is drawing rectangles into the output's textures.
extern const txf_backend txf_fragment_backend;

// A kernel is a compute shader, which writes to the same textures as images.
extern const txf_backend txf_compute_backend;
