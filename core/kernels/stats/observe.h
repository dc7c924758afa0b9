// What the means and the probes see of a cell.
#pragma once

#include "core/kernels/lbm/state.h"

#ifndef CONCENTRATION
#define CONCENTRATION INPUT_3 // only if TRACER is defined
#endif

STRUCT(Seen) {
    float r, c;
    Vector velocity;
};

FN Seen observe(Cell cell, int dx, int dy, int dz, Sampling sampling) {
    Moments m = load_moments(cell, dx, dy, dz);
    Seen observed;
    observed.r = m.r;
    observed.velocity =
        true_velocity(m, vector(sampling.ax, sampling.ay, sampling.az), solid_at(cell, dx, dy, dz));
#ifdef TRACER
    observed.c = load(cell, CONCENTRATION, 0, dx, dy, dz);
#else
    observed.c = 0.0f;
#endif
    return observed;
}

FN void store_seen(Cell cell, Seen observed) {
    store(cell, OBSERVED_DENSITY, observed.r);
    store(cell, OBSERVED_VELOCITY, observed.velocity.x);
    store(cell, OBSERVED_VELOCITY + 1, observed.velocity.y);
    store(cell, OBSERVED_VELOCITY + 2, observed.velocity.z);
    store(cell, OBSERVED_CONCENTRATION, observed.c);
}
