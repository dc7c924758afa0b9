// Running a program that has been built. A value that is not finite fails with TXF_DIVERGED, after a replay
// from the start has found the kernel that made it.
#pragma once

#include "core/program/program.h"

// Sets and checks the initial values.
bool txf_program_start(txf_program *program, txf_error *error);

// Takes one step, and now and then checks the fields.
bool txf_program_advance(txf_program *program, txf_error *error);

// Takes one step with no such check, for benchmarks.
bool txf_program_advance_unchecked(txf_program *program, txf_error *error);

bool txf_program_check(txf_program *program, txf_error *error);
