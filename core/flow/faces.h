// The wind and the faces of the domain: filling the ghosts beyond them, and starting the wind.
#pragma once

#include "core/flow/site.h"

typedef struct txf_faces txf_faces;

// Also writes the moving walls into both states, once and for all.
txf_faces *txf_faces_create(const txf_site *site, txf_field *states[2], txf_field *kinds, txf_error *error);
void txf_faces_destroy(txf_faces *faces);

// Completes a part of the fluid extent of `state`, whose own cells there have just been computed from
// `earlier` by step number `step`, counted from 0.
bool txf_faces_apply(txf_faces *faces, txf_field *state, txf_field *earlier, const txf_region *part,
                     int64_t step, txf_error *error);
