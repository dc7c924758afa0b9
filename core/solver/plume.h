// A plume on one subdomain: a scalar that the flow transports, its sources and its mass budget. There is one
// for each gas, and one for the temperature, which has no budget.
#pragma once

#include "core/solver/flow.h"
#include "core/solver/results.h"

typedef struct txf_plume txf_plume;

// Of all the setup's scalars.
double txf_plumes_bytes(const txf_subdomain *subdomain);

txf_plume *txf_plume_create(txf_flow *flow, int scalar, txf_field **transport, txf_error *error);

// The name and the slot of one of a scalar's fields. The first scalar's have their plain names.
const char *txf_scalar_name(txf_flow *flow, int scalar, const char *name, txf_error *error);
txf_field **txf_scalar_slot(txf_flow *flow, int scalar, const char *name, txf_error *error);

// Call it when a free-slip boundary has become open, so that the flux through it is counted.
bool txf_plume_open(txf_plume *plume, int axis, int side, txf_error *error);

// Compiles the kernel for txf_plume_open in advance, so that opening causes no delay.
bool txf_plume_prepare_outlet(txf_plume *plume, int axis, int side, txf_error *error);

// One step, from the plume's time up to the flow's, which is at most setup->plume_stride steps ahead.
// If the plume has begun, the transport field must be up to date.
bool txf_plume_step(txf_plume *plume, txf_error *error);

// Moves the accumulated outflow from the device's floats into a double, before they lose precision.
bool txf_plume_flush(txf_plume *plume, txf_error *error);

// Over all ranks. Of a nested level, only the cells that no other level owns.
bool txf_plume_budget(txf_plume *plume, txf_budget *budget, txf_error *error);

int64_t txf_plume_time(const txf_plume *plume); // in flow steps

// The current field, which changes with each step (ping-pong). NULL for a NULL plume.
txf_field *txf_plume_concentration(const txf_plume *plume);

// What the coupling of nested levels needs of a plume.
typedef struct txf_plume_fields {
    txf_field **concentration, **previous, **transport; // the last two as the latest step used them
    const ScalarStep *step;                             // its parameters
    const float *span;                                  // the flow steps by which it moved the tracer
    txf_halo *halo;
    int scalar;
} txf_plume_fields;

txf_plume_fields txf_plume_fields_of(txf_plume *plume);
bool txf_plume_has_begun(const txf_plume *plume);

bool txf_plume_history_of(txf_plume *plume, txf_plume_history *history, txf_error *error);

// Call it when the subdomain's concentration has been written. It must be zero in solids.
bool txf_plume_restart(txf_plume *plume, const txf_plume_history *history, txf_error *error);
