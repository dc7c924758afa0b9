// What the means and the probes see of a cell.
#pragma once

#include "core/kernels/state.h"

#ifndef CONCENTRATION
#define CONCENTRATION INPUT_3 // only if TRACER is defined
#endif

STRUCT(Seen) {
    float r, c;
    Vector velocity;
};

FN Seen observe(Cell cell, int dx, int dy, int dz, Observer observer) {
    Moments m = load_moments(cell, dx, dy, dz);
    Seen seen;
    seen.r = m.r;
    seen.velocity =
        true_velocity(m, vector(observer.ax, observer.ay, observer.az), solid_at(cell, dx, dy, dz));
#ifdef TRACER
    seen.c = load(cell, CONCENTRATION, 0, dx, dy, dz);
#else
    seen.c = 0.0f;
#endif
    return seen;
}

FN void store_seen(Cell cell, Seen seen) {
    store(cell, SEEN_DENSITY, seen.r);
    store(cell, SEEN_VELOCITY, seen.velocity.x);
    store(cell, SEEN_VELOCITY + 1, seen.velocity.y);
    store(cell, SEEN_VELOCITY + 2, seen.velocity.z);
    store(cell, SEEN_CONCENTRATION, seen.c);
}
