// Bounce-back for the kernels that store moments. The rule for one link is bounce_back, in wall_law.h.
#pragma once

#include "core/kernels/lbm/wall_law.h"

// Adds to a sum those of the cell's own populations, expanded from m, that bounce back from a wall.
FN Moments add_bounce_back(Moments sum, Cell cell, Populations p, Moments m, Fluid fluid) {
    Vector slip = wall_slip(p, m, cell, fluid);
#define BACK(i, opposite, x, y, z) sum = add(sum, -(x), -(y), -(z), bounce_back(cell, p.f[i], slip, x, y, z))
    EACH_LINK(BACK);
    return sum;
}
