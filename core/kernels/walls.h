// Walls for the kernels that store moments, which have a cell's populations only while they expand it.
#pragma once

#include "core/kernels/state.h"

// Adds to a cell's sum those of its own populations that a wall sends back.
FN Moments add_bounced(Moments sum, Cell cell, Populations own) {
#define BACK(i, opposite, x, y, z) sum = add(sum, -(x), -(y), -(z), solid_at(cell, x, y, z) ? own.f[i] : 0.0f)
    EACH_LINK(BACK);
    return sum;
}
