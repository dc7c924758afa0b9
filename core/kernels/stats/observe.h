// The macroscopic quantities of a cell, as the time averages and the probes sample them.
#pragma once

#include "core/kernels/lbm/state.h"

#ifndef CONCENTRATION
#define CONCENTRATION INPUT_3 // only if TRACER is defined
#endif

STRUCT(Observed) {
    float r, c; // density less 1, and concentration
    Vector velocity;
};

FN Observed observe(Cell cell, int dx, int dy, int dz, Sampling s) {
    Moments m = load_moments(cell, dx, dy, dz);
    Observed observed;
    observed.r = m.r;
    observed.velocity = true_velocity(m, vector(s.ax, s.ay, s.az), solid_at(cell, dx, dy, dz));
#ifdef TRACER
    observed.c = load(cell, CONCENTRATION, 0, dx, dy, dz);
#else
    observed.c = 0.0f;
#endif
    return observed;
}

FN void store_observed(Cell cell, Observed observed) {
    store(cell, OBSERVED_DENSITY, observed.r);
    store(cell, OBSERVED_VELOCITY, observed.velocity.x);
    store(cell, OBSERVED_VELOCITY + 1, observed.velocity.y);
    store(cell, OBSERVED_VELOCITY + 2, observed.velocity.z);
    store(cell, OBSERVED_CONCENTRATION, observed.c);
}
