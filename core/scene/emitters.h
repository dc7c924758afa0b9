// Putting the sources on the lattice.
#pragma once

#include "core/scene/scene.h"

// Gives the setup an emitter for each point and box, and for each piece of a line. The solids in a source
// emit nothing, and its open part makes up for them.
bool txf_scene_place_sources(txf_scene *scene, txf_error *error);
