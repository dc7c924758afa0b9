// A resolution series: one problem at several sizes, each with cells half as large as the one before.
#pragma once

#include "core/case/model_build.h"
#include "core/program/program.h"
#include "tools/bench/comparison.h"
#include "tools/commands/options.h"

// Start from {0}.
typedef struct txf_resolution_series {
    int count;
    txf_setup setups[TXF_MAX_SIZES];
    txf_model *models[TXF_MAX_SIZES]; // that they come from, if they are a case's
    txf_program *program;             // or NULL; of its setups, only the cells are set
} txf_resolution_series;

// Periodic cubes, up to one of that side.
void txf_resolution_series_of_cubes(txf_resolution_series *s, int side);

// The options' case. A coarser version that is invalid is left out, with a warning.
bool txf_resolution_series_of_case(txf_resolution_series *s, const txf_options *options, txf_error *error);

// The options' program, up to its own size or --size.
bool txf_resolution_series_of_program(txf_resolution_series *s, const txf_options *options, txf_error *error);

void txf_resolution_series_clear(txf_resolution_series *s);
