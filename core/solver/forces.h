// The time series of the total force on the solids, by momentum exchange. The domain's walls do not count.
#pragma once

#include "core/solver/flow.h"
#include "core/solver/series.h"

typedef struct txf_forces txf_forces;

txf_forces *txf_forces_create(txf_flow *flow, txf_error *error);

// As in probes.h. A sample has the force's three components.
bool txf_forces_sample(txf_forces *forces, txf_error *error);
bool txf_forces_flush(txf_forces *forces, txf_error *error);
txf_series *txf_forces_series(txf_forces *forces);
