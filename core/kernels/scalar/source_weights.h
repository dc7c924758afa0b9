// The weights that spread a source over the cells. The host sums the same weights to normalise them.
#pragma once

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"

FN float overlap(float distance, float reach) { return clamp(reach + 0.5f - abs(distance), 0.0f, 1.0f); }

FN float weight_in(SourceBox r, int x, int y, int z) {
    Vector d = vector(FLOAT(x) + 0.5f - r.x, FLOAT(y) + 0.5f - r.y, FLOAT(z) + 0.5f - r.z);
    return overlap(inner(d, vector(r.ax, r.ay, r.az)), r.a) *
           overlap(inner(d, vector(r.bx, r.by, r.bz)), r.b) *
           overlap(inner(d, vector(r.cx, r.cy, r.cz)), r.c);
}
