// The wind as the kernels read it: a field with the mean speed and the gusts across the inflow, at two times.
#pragma once

#include "core/flow/eddies.h"
#include "core/flow/site.h"
#include "core/kernels/host.h"

// Start from {0}.
typedef struct txf_inflow {
    const txf_setup *setup;
    txf_field *wind;    // parameters.h gives its layout
    txf_eddies *eddies; // NULL if no gusts enter this block
    float *sheet;
    int64_t later; // the number of the later sheet in the field
} txf_inflow;

bool txf_inflow_create(txf_inflow *inflow, const txf_site *site, txf_error *error);
void txf_inflow_destroy(txf_inflow *inflow);

// Makes the field's two times lie around a step, and sets the `earlier` and `blend` of the faces.
bool txf_inflow_reach(txf_inflow *inflow, int64_t step, Faces *faces, txf_error *error);
