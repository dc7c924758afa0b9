// Statistical convergence: whether a run has averaged for long enough.
#pragma once

#include "core/io/summary.h"

// Warns if the means have not converged, and adds the probes to the summary's standard errors. Every rank
// calls it, once the summary has its probes and budget.
bool txf_check_convergence(txf_summary *summary, const txf_solver *solver, txf_error *error);
