// The wall model's drag coefficients, from the log law. core/kernels/lbm/wall_law.h applies them at walls.
//
// The eddies that carry the ground stress through the lowest cells are unresolved. If all of it acted at the
// ground, those cells would be far slower than the log law. So it is distributed over the lowest layers
// (Brown, Hobson and Wood 2001).
#pragma once

#include "core/solver/subdomain.h"

// Stress over speed squared, beside a wall and in a layer above the ground; 0 without a wall model.
float txf_wall_drag(const txf_setup *setup);
float txf_ground_drag(const txf_setup *setup, int layer);

// The drag on the layers above the first, whose share bounce-back applies. Start from {0}.
typedef struct txf_wall_stress {
    txf_box layers; // this subdomain's part
    txf_field *drags;
    txf_pass *drag; // NULL if that part is empty
} txf_wall_stress;

void txf_wall_stress_create(txf_wall_stress *ground, const txf_subdomain *subdomain, txf_registry *registry,
                            txf_error *error);

// Applies it to a region of the state that step number `step` has just computed.
bool txf_wall_stress_apply(const txf_wall_stress *ground, txf_region part, int64_t step, txf_error *error);
