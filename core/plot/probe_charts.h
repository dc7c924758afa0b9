// The probes over time, as charts in a page.
#pragma once

#include "core/case/model.h"
#include "core/solver/solver.h"

// The speed and the concentration at the first probes, four to a chart.
bool txf_probe_charts_write(FILE *file, const txf_model *model, const txf_solver *solver, int max_probes,
                            int max_samples, txf_error *error);
