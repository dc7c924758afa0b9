// Whether a run's results can be trusted to be those of a longer one.
#pragma once

#include "core/io/summary.h"

// Warns if they have not settled, and adds the probes to the summary's standard errors. Every rank calls it,
// once the summary has its probes and budget.
bool txf_check_convergence(txf_summary *summary, const txf_solver *solver, txf_error *error);
