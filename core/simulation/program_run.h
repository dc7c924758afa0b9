// Runs a user's program, and writes its outputs to a folder. docs/programs.md describes them.
#pragma once

#include "core/program/program.h"
#include "core/simulation/context.h"
#include "core/simulation/run.h"

// `viewer` may be NULL. It is started with the program.
bool txf_program_run(txf_program *program, txf_context *context, const txf_run_options *options,
                     const txf_viewer *viewer, txf_error *error);
