// The field that tells the kernels what each cell and ghost is: FLUID, SOLID and so on, from
// kernels/parameters.h.
#pragma once

#include "core/flow/site.h"
#include "core/kernels/host.h"

txf_layout txf_kinds_layout(const txf_site *site);

// The domain's faces as the kernels take them, with no wind yet.
Faces txf_kinds_faces(const txf_setup *setup);

txf_field *txf_kinds_create(const txf_site *site, txf_error *error);

// Call it when a slip face has become an inflow.
bool txf_kinds_open(const txf_site *site, txf_field *kinds, int axis, int side, txf_error *error);
