// The force of the flow on all the solids together, over time. The domain's own walls do not count.
#pragma once

#include "core/flow/flow.h"
#include "core/flow/series.h"

typedef struct txf_forces txf_forces;

txf_forces *txf_forces_create(const txf_flow *flow, txf_error *error);
void txf_forces_destroy(txf_forces *forces);

// These three work as those of the probes do. A moment has the three components.
bool txf_forces_sample(txf_forces *forces, txf_error *error);
bool txf_forces_drain(txf_forces *forces, txf_error *error);
txf_series *txf_forces_series(txf_forces *forces);
