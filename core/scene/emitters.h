// Putting the sources on the lattice. docs/cases.md says what becomes of the parts that lie in solids or
// outside the domain.
#pragma once

#include "core/scene/scene.h"

// Gives the setup an emitter for each point and box, and for each open piece of a line.
bool txf_scene_place_sources(txf_scene *scene, txf_error *error);

// The shape of a point's emitter, with no amount and no times.
bool txf_point_emitter(txf_case *c, const txf_point *point, txf_emitter *emitter, txf_error *error);

bool txf_scene_add_emitter(txf_scene *scene, txf_emitter emitter, txf_error *error);
txf_vent *txf_scene_add_vent(txf_scene *scene, txf_vent vent, txf_error *error);

// NULL if there is none of that name.
txf_vent *txf_scene_find_vent(const txf_scene *scene, const char *name);
