// One problem at several sizes, each with cells half as large as the one before.
#pragma once

#include "core/lattice/program.h"
#include "core/scene/scene.h"
#include "tools/comparison.h"
#include "tools/options.h"

// Start from {0}.
typedef struct txf_ladder {
    int count;
    txf_setup setups[TXF_MAX_SIZES];
    txf_scene *scenes[TXF_MAX_SIZES]; // that they come from, if they are a case's
    txf_program *program;             // or NULL; of its setups, only the cells are set
} txf_ladder;

// Periodic cubes, up to one of that side.
void txf_ladder_of_cubes(txf_ladder *ladder, int side);

// The options' case. A coarser one that makes no sense is left out, with a warning.
bool txf_ladder_of_case(txf_ladder *ladder, const txf_options *options, txf_error *error);

// The options' program, up to its own size or --size.
bool txf_ladder_of_program(txf_ladder *ladder, const txf_options *options, txf_error *error);

void txf_ladder_clear(txf_ladder *ladder);
