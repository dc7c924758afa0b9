// Running a user's program into a folder. docs/kernels.md describes its files.
#pragma once

#include "core/program/program.h"
#include "core/simulation/context.h"
#include "core/simulation/run.h"

// An empty lattice of the program's size, once the ranks have made sure that they run the same.
txf_lattice *txf_program_lattice(const txf_program *program, txf_context *context,
                                 const txf_run_options *options, txf_error *error);

bool txf_program_run(const txf_program *program, txf_context *context, const txf_run_options *options,
                     txf_error *error);
