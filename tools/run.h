// Running a case into a folder, for `run` and for the commands that go on to look at the result.
#pragma once

#include "tools/plan.h"

// Called on every rank that computes, once the run is done and its files are written.
typedef bool txf_sequel(void *context, const txf_plan *plan, const txf_solver *solver, txf_error *error);

// `sequel` may be NULL.
bool txf_run_case(const txf_invocation *invocation, const txf_options *options, txf_sequel *sequel,
                  void *context, txf_error *error);
