// The force of the flow on all the solids together, over time. The domain's own walls do not count.
#pragma once

#include "core/solver/flow.h"
#include "core/solver/series.h"

typedef struct txf_forces txf_forces;

txf_forces *txf_forces_create(txf_flow *flow, txf_error *error);

// These three work as those of the probes do. A moment has the three components.
bool txf_forces_sample(txf_forces *forces, txf_error *error);
bool txf_forces_flush(txf_forces *forces, txf_error *error);
txf_series *txf_forces_series(txf_forces *forces);
