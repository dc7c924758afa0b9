// The field of cell flags: FLUID, SOLID and the others of core/kernels/common/parameters.h.
#pragma once

#include "core/kernels/common/host.h"
#include "core/solver/subdomain.h"

txf_layout txf_flags_layout(const txf_subdomain *subdomain);

// The boundary conditions as kernel parameters, with no wind yet.
Boundaries txf_boundary_parameters(const txf_setup *setup);

bool txf_flags_create(const txf_subdomain *subdomain, txf_registry *registry, txf_field **flags,
                      txf_error *error);

// Call it when a free-slip boundary has become an inflow.
bool txf_flags_open(const txf_subdomain *subdomain, txf_field *flags, int axis, int side, txf_error *error);
