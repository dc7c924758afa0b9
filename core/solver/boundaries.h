// The boundary conditions at the domain's faces (inflow, outflow, free slip and moving walls), and the ramp
// that starts the wind.
#pragma once

#include "core/solver/inflow.h"

typedef struct txf_boundaries {
    const txf_subdomain *subdomain;
    txf_inflow inflow;
    txf_pass *fill, *ramp; // NULL where there is nothing for them to do
    txf_region ghosts;
} txf_boundaries;

// `earlier` is the slot of the state one step back.
void txf_boundaries_create(txf_boundaries *boundaries, const txf_subdomain *subdomain, txf_registry *registry,
                           txf_field **earlier, txf_error *error);

// For a part of the state that step number `step` has just computed.
bool txf_boundaries_apply(txf_boundaries *boundaries, const txf_region *part, int64_t step, txf_error *error);
