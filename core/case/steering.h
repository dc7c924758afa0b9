// Steering: changing the wind and the sources between two steps. An event from the live page becomes an entry
// of the case's `steering`, so it is checked as a case is, and the saved case repeats it.
#pragma once

#include "core/case/model.h"

// The largest factor on the wind speed that the time step allows, and the largest turn in degrees.
#define TXF_MAX_GAIN (4.0 / 3)
#define TXF_MAX_TURN 45.0

// Whether the boundary conditions let the wind turn.
bool txf_steering_can_turn(const txf_case *c);

// Checks the case's events, and sorts them by step.
bool txf_steering_add_all(txf_model *model, txf_error *error);

// Parses an event, adds it, and writes it into the case. A step that is not negative replaces its 'at'.
bool txf_steering_add(txf_model *model, const char *yaml, int64_t step, txf_error *error);

// Applies the events up to a step, by changing the setup. Call txf_solver_update_boundaries after it.
bool txf_steering_apply(txf_model *model, int64_t step, txf_error *error);

// The speed and the bearing that the wind has, or is changing to.
void txf_steering_wind(const txf_model *model, double *speed, double *from);

// Whether a source releases anything at that step.
bool txf_steering_emits(const txf_model *model, const txf_source_state *state, int64_t step);

// The events that have been applied, for a checkpoint.
json_t *txf_steering_log(const txf_model *model);

// Adds the events of such a log that the case lacks. The case may have no others before that step.
bool txf_steering_restore(txf_model *model, const json_t *log, int64_t step, txf_error *error);
