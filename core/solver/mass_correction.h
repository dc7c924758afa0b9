// Global mass correction. The interfaces between nested levels do not conserve mass exactly. An outflow
// boundary holds the mean density, but in a closed domain it would drift, so it is reset at intervals.
#pragma once

#include "core/solver/flow.h"

enum { TXF_MASS_STRIDE = 128 }; // the interval, in the finest steps; all levels are at the same time then

typedef struct txf_mass_correction txf_mass_correction;

// For all levels, given the finest. NULL with no error if none is needed.
txf_mass_correction *txf_mass_correction_create(txf_flow *flow, txf_error *error);

// The covered cells of the last level must be up to date, since only that level is summed.
bool txf_mass_correction_apply(const txf_mass_correction *correction, txf_error *error);
