// What goes around a user's kernel to make it one like those in core/kernels. It names the fields and the
// parameters, and guards the loads and stores: one that is out of bounds harms nothing, and makes the cell
// NaN.
#pragma once

#include "core/program/lattice.h"

// The result lives as long as the lattice.
const char *txf_wrapper_write(txf_lattice *lattice, const txf_user_kernel *stage, const char *text,
                              txf_error *error);
