// The probes over time, as charts in a page.
#pragma once

#include <stdio.h>

#include "core/case/model.h"
#include "core/solver/solver.h"

// The speed and the concentration at the first probes, four to a chart, with at most so many moments.
bool txf_plots_write(FILE *file, const txf_model *model, const txf_solver *solver, int most_probes,
                     int most_moments, txf_error *error);
