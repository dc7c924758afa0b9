// Runs a case, and writes its outputs to a folder.
#pragma once

#include "core/simulation/case_outputs.h"
#include "core/simulation/run.h"

// Starts a simulation that has been planned, runs it, and writes its results. `viewer` may be NULL. It is
// started with the simulation.
bool txf_case_run(txf_simulation *simulation, const txf_run_options *options, const txf_viewer *viewer,
                  txf_draw_view *draw, txf_error *error);
