// Data for the inflow boundary: the mean wind profile and the turbulence on the inflow plane, at two times.
#pragma once

#include "core/kernels/common/host.h"
#include "core/solver/eddies.h"
#include "core/solver/subdomain.h"

typedef struct txf_inflow {
    const txf_setup *setup;
    txf_field *wind;    // core/kernels/common/parameters.h gives its layout
    txf_eddies *eddies; // NULL if no gusts enter this subdomain
    txf_box upwind;     // its cells beside the inflow, or in a nested level's rim on that side
    float *plane;
    int64_t later; // the number of the later plane in the field
} txf_inflow;

bool txf_inflow_create(txf_inflow *inflow, const txf_subdomain *subdomain, txf_registry *registry,
                       txf_error *error);

// Makes the field's two times bracket a step, and sets `along_x`, `earlier` and `blend` in the parameters.
bool txf_inflow_advance(txf_inflow *inflow, int64_t step, Boundaries *bc, txf_error *error);
