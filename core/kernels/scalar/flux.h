// The advective and diffusive flux of the scalar through a cell face in one step: a MUSCL-Hancock
// finite-volume scheme. Both cells compute the same flux, so it is conservative.
#pragma once

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"

#define CONCENTRATION INPUT_0 // zero in solids, and beyond every face that is not periodic
#define TRANSPORT INPUT_1

#include "core/kernels/scalar/slope.h"

// A cell's piecewise-linear profile, and what moves it in a step.
STRUCT(Profile) {
    float c;
    bool is_fluid;
    Vector half_slope;
    Vector lower, upper; // the air's fluxes through the faces, along the axes
    float diffusivity;
};

FN Profile reconstruct(Cell cell, int x, int y, int z, float molecular) {
    Profile p;
    p.c = concentration(cell, x, y, z);
    p.half_slope = half_slopes_at(cell, x, y, z);
#define AIR(axis, dx, dy, dz) load(cell, TRANSPORT, axis, x + (dx), y + (dy), z + (dz))
    p.lower = vector(AIR(0, -1, 0, 0), AIR(1, 0, -1, 0), AIR(2, 0, 0, -1));
    p.upper = vector(AIR(0, 0, 0, 0), AIR(1, 0, 0, 0), AIR(2, 0, 0, 0));
    float eddy = load(cell, TRANSPORT, 3, x, y, z);
    p.is_fluid = eddy > 0.0f;
    p.diffusivity = eddy + molecular;
    return p;
}

// The component of v along a face's normal, which is an axis.
FN float along(Vector v, int nx, int ny, int nz) {
    return nx != 0 ? FLOAT(nx) * v.x : ny != 0 ? FLOAT(ny) * v.y : FLOAT(nz) * v.z;
}

// The air that leaves through a face.
FN float air_leaving(Profile p, int nx, int ny, int nz) {
    return nx + ny + nz > 0 ? along(p.upper, nx, ny, nz) : along(p.lower, nx, ny, nz);
}

// The Hancock predictor: the concentration at a face, half a step ahead.
FN float face_value(Profile p, int nx, int ny, int nz) {
    float advected = inner(plus(p.lower, 1.0f, p.upper), p.half_slope);
    return in_range(multiply_add(-0.5f, advected, p.c) + along(p.half_slope, nx, ny, nz));
}

// Twice the air that leaves through a face, or 0 if it enters.
FN float twice_leaving(Profile p, int nx, int ny, int nz) {
    return air_leaving(p, nx, ny, nz) + abs(air_leaving(p, nx, ny, nz));
}

// Positivity limiter: the maximum flux out through one face. The six limits sum to the cell's content, so it
// cannot go negative. Each face gets what its advection and diffusion could need, and a sixth of the rest.
FN float flux_limit(Profile p, int nx, int ny, int nz) {
    float air = (twice_leaving(p, 1, 0, 0) + twice_leaving(p, -1, 0, 0)) +
                (twice_leaving(p, 0, 1, 0) + twice_leaving(p, 0, -1, 0)) +
                (twice_leaving(p, 0, 0, 1) + twice_leaving(p, 0, 0, -1));
    float needed = max(multiply_add(6.0f, p.diffusivity, air), 1.0f);
    return multiply_add(needed - air, 1.0f / 6.0f, twice_leaving(p, nx, ny, nz)) * (p.c / needed);
}

// The flux from this cell, `here`, to its neighbour at (nx, ny, nz); negative if tracer enters.
FN float outflux(Cell cell, Profile here, int nx, int ny, int nz, float molecular) {
    float air = air_leaving(here, nx, ny, nz), eddy = load(cell, TRANSPORT, 3, nx, ny, nz);
    float diffusivity = here.is_fluid && eddy > 0.0f ? 0.5f * (here.diffusivity + (eddy + molecular)) : 0.0f;
#ifdef SIGNED
    diffusivity = min(diffusivity, 0.125f); // with no limiter, it needs a cap to be stable
#endif
    float diffused = diffusivity * (here.c - concentration(cell, nx, ny, nz));
    float flux = multiply_add(air, face_value(here, nx, ny, nz), diffused);
    if (air < 0.0f || flux < 0.0f) { // only then does the neighbour's profile matter
        Profile there = reconstruct(cell, nx, ny, nz, molecular);
        float entering = multiply_add(air, face_value(there, -nx, -ny, -nz), diffused);
        flux = air < 0.0f ? entering : flux;
#ifndef SIGNED
        flux = max(flux, -flux_limit(there, -nx, -ny, -nz));
#endif
    }
#ifndef SIGNED
    flux = min(flux, flux_limit(here, nx, ny, nz));
#endif
    return flux;
}
