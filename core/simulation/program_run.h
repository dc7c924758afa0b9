// Runs a user's program, and writes its outputs to a folder. docs/kernels.md describes them.
#pragma once

#include "core/program/program.h"
#include "core/simulation/context.h"
#include "core/simulation/run.h"

// Checks that all ranks run the same program, and creates an empty lattice of its size.
txf_lattice *txf_program_lattice(const txf_program *program, txf_context *context,
                                 const txf_run_options *options, txf_error *error);

bool txf_program_run(const txf_program *program, txf_context *context, const txf_run_options *options,
                     txf_error *error);
