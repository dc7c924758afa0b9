// Finding what went wrong in a user's kernel: a run-time check that failed, or a value that is not finite.
// All these calls are collective.
#pragma once

#include "core/program/lattice.h"

// Call it after each launch. It has the device look for failed checks, and now and then reads the result.
bool txf_faults_note(txf_lattice *lattice, const txf_user_kernel *kernel, txf_error *error);

// Fails with the line and the cell if a check has failed since the last call.
bool txf_faults_read(txf_lattice *lattice, txf_error *error);

// If the field has a value that is not finite, sets `finding` and returns true. That is not yet an error, so
// the ranks can still work together. `kernel` has just written the field, or is NULL.
bool txf_find_non_finite(txf_lattice *lattice, txf_user_field *field, const txf_user_kernel *kernel,
                         txf_error *finding, txf_error *error);
