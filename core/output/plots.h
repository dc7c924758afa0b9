// The probes over time, as charts in a page.
#pragma once

#include <stdio.h>

#include "core/flow/solver.h"
#include "core/scene/scene.h"

// The speed and the concentration at the first probes, four to a chart, with at most so many moments.
bool txf_plots_write(FILE *file, const txf_scene *scene, const txf_solver *solver, int most_probes,
                     int most_moments, txf_error *error);
