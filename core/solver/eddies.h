// Synthetic turbulence for the inflow: eddies of many sizes, frozen, that drift through its plane.
// docs/method.md describes them.
#pragma once

#include "core/solver/setup.h"

typedef struct txf_eddies txf_eddies;

// The setup has gusts.
txf_eddies *txf_eddies_create(const txf_setup *setup, txf_error *error);
void txf_eddies_destroy(txf_eddies *eddies);

// Adds the gusts at a step to a sheet of the wind: WIND_CHANNELS floats for each cell of a box whose x runs
// across the wind, and which may have ghosts. A cell's values depend on nothing but its place and the step.
void txf_eddies_add(const txf_eddies *eddies, int64_t step, txf_box sheet, float *values);
