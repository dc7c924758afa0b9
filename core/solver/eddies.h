// Inflow turbulence by a synthetic eddy method: frozen eddies of many sizes are convected through the inflow
// plane (Taylor's hypothesis). docs/method.md describes them.
#pragma once

#include "core/solver/setup.h"

typedef struct txf_eddies txf_eddies;

// The setup must have gusts.
txf_eddies *txf_eddies_create(const txf_setup *setup, txf_error *error);
void txf_eddies_destroy(txf_eddies *eddies);

// Adds the fluctuations at a step to an inflow plane: WIND_CHANNELS floats for each cell of a box whose x
// runs across the wind, and which may include ghost cells. The values depend only on position and step.
void txf_eddies_add(const txf_eddies *eddies, int64_t step, txf_box plane, float *values);
