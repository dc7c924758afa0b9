// The steps from shapes to solid cells, each in the file of its name. docs/geometry.md gives the rules.
#pragma once

#include "core/geometry/sampling.h"
#include "core/geometry/solids.h"

// The solids as many samples in each cell see them, which stands for their true shape.
typedef struct txf_dense_samples {
    txf_sample_grid grid;
    txf_box cells; // that the grid covers
    txf_spans inside;
} txf_dense_samples;

// Finds the samples that are inside a shape or under the ground.
bool txf_find_inside(const txf_solids *solids, const txf_sample_grid *grid, txf_spans *inside,
                     txf_error *error);

// Finds the cells that walls and decks must take if no link is to pass through them.
bool txf_find_thin_walls(txf_solids *solids, const txf_dense_samples *dense, txf_spans *walls,
                         txf_error *error);

// Adds or removes cells at the surface of each building, until it has its true volume. Cells beside thin
// walls stay as they are. The samples are those above the ground.
bool txf_correct_volume(txf_solids *solids, const txf_dense_samples *dense, const txf_spans *walls,
                        txf_error *error);

// interface_solids.c: cuts the links that leave a nested level near the coarser one's solids, so that no air
// floods into a mesh where the level ends inside it.
void txf_seal_interfaces(const txf_solids *solids, const txf_sample_grid *grid, txf_spans cuts[3]);

// And gives the level the coarser one's cells and ground, to TXF_MATCHED_DEPTH.
bool txf_match_coarser_level(txf_solids *solids, txf_error *error);
