// The wind as the kernels read it: a field with the mean speed and the gusts across the inflow, at two times.
#pragma once

#include "core/kernels/common/host.h"
#include "core/solver/eddies.h"
#include "core/solver/subdomain.h"

// Start from {0}.
typedef struct txf_inflow {
    const txf_setup *setup;
    txf_field *wind;    // parameters.h gives its layout
    txf_eddies *eddies; // NULL if no gusts enter this block
    float *sheet;
    int64_t later; // the number of the later sheet in the field
} txf_inflow;

bool txf_inflow_create(txf_inflow *inflow, const txf_subdomain *subdomain, txf_registry *registry,
                       txf_error *error);

// Makes the field's two times lie around a step, and sets the `earlier` and `blend` of the faces.
bool txf_inflow_advance(txf_inflow *inflow, int64_t step, Boundaries *faces, txf_error *error);
