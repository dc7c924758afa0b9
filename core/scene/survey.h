// What the solid cells amount to.
#pragma once

#include "core/scene/scene.h"

// In cells.
typedef struct txf_survey {
    double volume;
    double frontal[2]; // the area that they show along x, and along y
    double width;      // of a typical building: the mean length of their runs along x or y, whichever is less
    txf_box bounds;
} txf_survey;

// Each rank looks at its own block. Also sets the scene's hashes, and warns if the geometry misses the
// domain.
bool txf_scene_survey(txf_scene *scene, const txf_communicator *ranks, txf_survey *survey, txf_error *error);
