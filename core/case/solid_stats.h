// What the solid cells amount to.
#pragma once

#include "core/case/model.h"

// In cells.
typedef struct txf_solid_stats {
    double volume;
    double frontal[2]; // the area that they show along x, and along y
    double width;      // of a typical building: the mean length of their runs along x or y, whichever is less
    txf_box bounds;
} txf_solid_stats;

// Each rank looks at its own block. Also sets the scene's hashes, and warns if the geometry misses the
// domain.
bool txf_model_measure_solids(txf_model *model, const txf_communicator *ranks, txf_solid_stats *stats,
                              txf_error *error);
