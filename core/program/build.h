// Putting a program on a lattice.
#pragma once

#include "core/program/program.h"

// Adds the parameters, fields and kernels to an empty lattice, in the file's order. It may be called again
// with another lattice.
bool txf_program_build(txf_program *program, txf_lattice *lattice, txf_error *error);

// Gives the fields and parameters their initial values.
bool txf_program_reset(txf_program *program, txf_error *error);
