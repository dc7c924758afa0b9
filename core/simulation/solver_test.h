// The self-test of the solver's kernels, for old drivers, which may compile a long shader wrongly.
#pragma once

#include "core/solver/subdomain.h"

// Runs a tiny case with the subdomain's device, storage, precision and physics, and compares it with `cpu`.
// Fails with TXF_NO_DEVICE if they differ.
bool txf_solver_test(const txf_subdomain *subdomain, txf_error *error);
