// Timing a user's program. It never takes more than its `steps` in a row, and then starts anew.
#pragma once

#include "core/program/program.h"
#include "core/simulation/benchmark.h"

// Sets every axis of the lattice that is longer than one cell to `side`.
void txf_program_resize(txf_program *program, int side);

// Times a program that has been built. The result's `flow` is its speed, and its fields must stay finite.
// `profile` may be NULL.
txf_benchmark_result txf_benchmark_program(txf_program *program, bool warm, txf_profile *profile,
                                           txf_error *error);

// From data on the host to results on the host, in seconds.
typedef struct txf_round_trip {
    int steps;
    double upload, readback, total;
} txf_round_trip;

// Uploads the fields that have initial values, takes up to TXF_SNAPSHOT_STEPS steps, and reads the fields
// that are output back into the snapshot. Returns the median of three such trips. It takes a single rank.
txf_round_trip txf_program_round_trip(txf_program *program, txf_snapshot *results, txf_error *error);
