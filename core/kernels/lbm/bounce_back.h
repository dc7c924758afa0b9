// Walls for the kernels that store moments, which have a cell's populations only while they expand it.
#pragma once

#include "core/kernels/lbm/wall_law.h"

// Adds to a cell's sum those of its own populations that a wall sends back.
FN Moments add_bounced(Moments sum, Cell cell, Populations own, Moments m, Fluid fluid) {
    Vector slip = slip_of(own, m, cell, fluid);
#define BACK(i, opposite, x, y, z) sum = add(sum, -(x), -(y), -(z), bounced(cell, own.f[i], slip, x, y, z))
    EACH_LINK(BACK);
    return sum;
}
