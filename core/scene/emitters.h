// Putting the sources on the lattice.
#pragma once

#include "core/scene/scene.h"

// Gives the setup an emitter for each point and box, and for each piece of a line. The solids in a source
// emit nothing, and its open part makes up for them.
bool txf_scene_place_sources(txf_scene *scene, txf_error *error);

// The emitters of one source.
bool txf_scene_place_source(txf_scene *scene, const txf_emission *source, txf_emitter *emitters,
                            txf_error *error);

txf_vent *txf_scene_add_vent(txf_scene *scene, txf_vent vent, txf_error *error);
