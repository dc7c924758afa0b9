// The table of the layers over the ground (core/solver/wall_stress.h). The including file defines LAYERS.
#pragma once

#include "core/kernels/lbm/state.h"

FN float layer_value(Cell cell, int channel) {
    int layer = cell.z < 0 || cell.z > SURFACE_LAYERS ? SURFACE_LAYERS : cell.z;
    return load(cell, LAYERS, channel, -cell.x, -cell.y, layer - cell.z);
}

// The same, or beside a wall that wall's value if it is greater.
FN float surface_value(Cell cell, int channel, float wall) {
    return max(layer_value(cell, channel), flag_at(cell, 0, 0, 0) == NEAR_WALL ? wall : 0.0f);
}
