// Generates the wrapper that makes a user kernel like those in core/kernels. It names the fields and
// parameters, and checks bounds: a load or store out of bounds harms nothing, and makes the cell NaN.
#pragma once

#include "core/program/lattice.h"

// The result lives as long as the lattice.
const char *txf_wrapper_write(txf_lattice *lattice, const txf_user_kernel *kernel, const char *text,
                              txf_error *error);
