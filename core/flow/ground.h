// The log law's stress on the lattice.
//
// The eddies that carry the ground's stress down through the lowest cells are too small to be resolved. Were
// all of it taken at the ground, those cells would fall far behind the log law. So each of the lowest layers
// gives up a share (Brown, Hobson and Wood 2001).
#pragma once

#include "core/flow/site.h"

// A stress over the square of the speed: for the cells beside a wall, and for a layer of cells over the
// ground. Without a law of the wall they are 0.
float txf_wall_drag(const txf_setup *setup);
float txf_ground_drag(const txf_setup *setup, int layer);

// The layers above the first, whose own share the step takes at the wall. Start from {0}.
typedef struct txf_ground {
    txf_box layers; // this block's part
    txf_field *drags;
    txf_kernel *drag; // NULL if that part is empty
} txf_ground;

bool txf_ground_create(txf_ground *ground, const txf_site *site, const txf_field *state,
                       const txf_field *kinds, txf_error *error);
void txf_ground_destroy(txf_ground *ground);

// For a part of the state that step number `step` has just computed.
bool txf_ground_apply(txf_ground *ground, txf_field *state, txf_field *kinds, txf_region part, int64_t step,
                      txf_error *error);
