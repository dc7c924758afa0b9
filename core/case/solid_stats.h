// Statistics of the solid cells.
#pragma once

#include "core/case/model.h"

// In the finest cells. The width is of the finest level's solids, and infinite if it has none.
typedef struct txf_solid_stats {
    double volume;
    double frontal[2]; // their frontal area along x, and along y
    double width;      // of a typical building: the mean length of their runs along x or y, whichever is less
    txf_box bounds;
    int slack; // the side of the coarsest solid cells
} txf_solid_stats;

// A reduction over all subdomains. Also sets the model's hashes, and warns if the solids miss the domain.
bool txf_model_measure_solids(txf_model *model, const txf_communicator *ranks, txf_solid_stats *stats,
                              txf_error *error);
