// The plume on one block: a concentration that the flow carries, its sources, and its budget.
#pragma once

#include "core/solver/flow.h"
#include "core/solver/results.h"

typedef struct txf_plume txf_plume;

double txf_plume_bytes(const txf_subdomain *subdomain);

txf_plume *txf_plume_create(txf_flow *flow, txf_error *error);

// Call it when a slip face has become open, so that what leaves there is counted.
bool txf_plume_open(txf_plume *plume, int axis, int side, txf_error *error);

// Compiles now what that would, so that it takes no time then.
bool txf_plume_prepare_outlet(txf_plume *plume, int axis, int side, txf_error *error);

// One step, from the plume's time up to the flow's, which is at most setup->plume_stride steps ahead.
bool txf_plume_step(txf_plume *plume, txf_error *error);

// Moves the count of what has left from the device's floats into a double, before they grow large.
bool txf_plume_flush(txf_plume *plume, txf_error *error);

// Over all ranks.
bool txf_plume_budget(txf_plume *plume, txf_budget *budget, txf_error *error);

// In flow steps.
int64_t txf_plume_time(const txf_plume *plume);

// The field of the moment, or NULL for a NULL plume. It is another after each step.
txf_field *txf_plume_concentration(const txf_plume *plume);

bool txf_plume_history_of(txf_plume *plume, txf_plume_history *history, txf_error *error);

// Call it when the block's concentration has been written. It must be zero in solids.
bool txf_plume_restart(txf_plume *plume, const txf_plume_history *history, txf_error *error);
