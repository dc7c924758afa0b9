// The limited slopes of the scalar in a cell. The including file defines CONCENTRATION.
#pragma once

#include "core/kernels/lbm/d3q19.h"
#include "core/kernels/scalar/sign.h"

#ifdef SIGNED
#define UNLIMITED_SLOPE 0.0f // so that a uniform temperature stays so beside the zeros of a wall
#else
#define UNLIMITED_SLOPE 0.0625f
#endif

// Flux limiter: the monotonised central (MC) slope, which makes no new extremum. Alone it would also clip
// smooth peaks, so, as in a total-variation-bounded (TVB) scheme, a slope that is small relative to both
// neighbours is not limited. That preserves a Gaussian with a sigma of four cells or more. Returns the change
// to a face.
FN float half_slope(float behind, float c, float ahead) {
    float back = c - behind, front = ahead - c, tvb = 0.5f * UNLIMITED_SLOPE * min(behind, ahead);
    float slope = clamp(0.25f * (ahead - behind), min(max(back, front), -tvb), max(min(back, front), tvb));
#ifdef SIGNED
    if (c == 0.0f) slope = 0.0f; // the transport field is up to date only around cells that are not empty
#endif
    return slope;
}

FN float concentration(Cell cell, int dx, int dy, int dz) { return load(cell, CONCENTRATION, 0, dx, dy, dz); }

FN Vector half_slopes_at(Cell cell, int x, int y, int z) {
    float c = concentration(cell, x, y, z);
    return vector(half_slope(concentration(cell, x - 1, y, z), c, concentration(cell, x + 1, y, z)),
                  half_slope(concentration(cell, x, y - 1, z), c, concentration(cell, x, y + 1, z)),
                  half_slope(concentration(cell, x, y, z - 1), c, concentration(cell, x, y, z + 1)));
}
