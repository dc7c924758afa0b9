// Timing a user's program.
#pragma once

#include "core/program/program.h"
#include "core/simulation/benchmark.h"

// Sets every axis of the lattice that is longer than one cell to `side`.
void txf_program_resize(txf_program *program, int side);

// The values in a section: all channels of all fields, on the middle slice of the lattice.
size_t txf_program_section_size(const txf_program *program);

// Times the program on an empty lattice. The result's `flow` is its speed, and its fields must stay finite.
// `section` is NULL, or on a single rank gets the section after TXF_SECTION_STEPS.
txf_benchmark_result txf_benchmark_program(const txf_program *program, txf_lattice *lattice, bool warm,
                                           float *section, txf_error *error);
