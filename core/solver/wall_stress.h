// The log law's stress on the lattice.
//
// The eddies that carry the ground's stress down through the lowest cells are too small to be resolved. Were
// all of it taken at the ground, those cells would fall far behind the log law. So each of the lowest layers
// gives up a share (Brown, Hobson and Wood 2001).
#pragma once

#include "core/solver/subdomain.h"

// A stress over the square of the speed: for the cells beside a wall, and for a layer of cells over the
// ground. Without a law of the wall they are 0.
float txf_wall_drag(const txf_setup *setup);
float txf_ground_drag(const txf_setup *setup, int layer);

// The layers above the first, whose own share the step takes at the wall. Start from {0}.
typedef struct txf_wall_stress {
    txf_box layers; // this block's part
    txf_field *drags;
    txf_pass *drag; // NULL if that part is empty
} txf_wall_stress;

void txf_wall_stress_create(txf_wall_stress *ground, const txf_subdomain *subdomain, txf_registry *registry,
                            txf_error *error);

// For a part of the state that step number `step` has just computed.
bool txf_wall_stress_apply(const txf_wall_stress *ground, txf_region part, int64_t step, txf_error *error);
