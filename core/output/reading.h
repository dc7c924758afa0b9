// What is known of a place, in SI units and the world's axes. Every output goes through here.
#pragma once

#include "core/scene/scene.h"

typedef struct txf_reading {
    double velocity[3]; // east, north, up
    double speed, k, pressure, concentration;
} txf_reading;

// From the first `channels` of the SEEN_ channels. Without its own, the speed is that of the velocity.
txf_reading txf_reading_of(const txf_scene *scene, const double *seen, int channels);

// From one cell's MEAN_CHANNELS.
txf_reading txf_reading_of_cell(const txf_scene *scene, const float *seen);
