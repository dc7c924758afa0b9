// Timing a user's program.
#pragma once

#include "core/program/program.h"
#include "core/simulation/benchmark.h"

// The program's lattice with that side along each axis that is more than one cell long.
void txf_program_resize(txf_program *program, int side);

// The values in a section: all channels of all fields, on the middle slice of the lattice.
size_t txf_program_section_size(const txf_program *program);

// On an empty lattice. The outcome's `flow` is the program's speed, and its fields must stay finite.
// `section` is NULL, or on one rank gets the section after TXF_SECTION_STEPS.
txf_benchmark_result txf_benchmark_program(const txf_program *program, txf_lattice *lattice, bool warm,
                                           float *section, txf_error *error);
