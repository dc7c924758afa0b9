// The tracer that crosses a face between two cells in one step of the plume: a MUSCL-Hancock finite-volume
// scheme. Both cells compute the same flux, so what one loses the other gains.
#pragma once

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"

#define CONCENTRATION INPUT_0 // zero in solids, and beyond every face that is not periodic
#define TRANSPORT INPUT_1

// A cell as its faces see it. Velocity and diffusivity are for the whole step.
STRUCT(Parcel) {
    float c, diffusivity;
    Vector velocity, slope;
};

// The monotonized central slope: the mean of the two differences, unless that would make a new extremum.
// Alone that would also flatten every smooth peak, so, as in a total-variation-bounded scheme, a slope that
// is small beside the value is let through. That spares a Gaussian with a sigma of four cells or more.
FN float limited_slope(float behind, float c, float ahead) {
    float back = 2.0f * (c - behind), front = 2.0f * (ahead - c), gentle = 0.0625f * c;
    return clamp(0.5f * (ahead - behind), min(max(back, front), -gentle), max(min(back, front), gentle));
}

FN float concentration(Cell cell, int dx, int dy, int dz) { return load(cell, CONCENTRATION, 0, dx, dy, dz); }

FN Parcel parcel_at(Cell cell, int x, int y, int z, float steps) {
    Parcel p;
    p.c = concentration(cell, x, y, z);
    p.slope.x = limited_slope(concentration(cell, x - 1, y, z), p.c, concentration(cell, x + 1, y, z));
    p.slope.y = limited_slope(concentration(cell, x, y - 1, z), p.c, concentration(cell, x, y + 1, z));
    p.slope.z = limited_slope(concentration(cell, x, y, z - 1), p.c, concentration(cell, x, y, z + 1));
    p.velocity.x = steps * load(cell, TRANSPORT, 0, x, y, z);
    p.velocity.y = steps * load(cell, TRANSPORT, 1, x, y, z);
    p.velocity.z = steps * load(cell, TRANSPORT, 2, x, y, z);
    p.diffusivity = steps * load(cell, TRANSPORT, 3, x, y, z);
    return p;
}

// The component of v along a face's normal, which is an axis.
FN float along(Vector v, int nx, int ny, int nz) {
    return nx != 0 ? FLOAT(nx) * v.x : ny != 0 ? FLOAT(ny) * v.y : FLOAT(nz) * v.z;
}

// The concentration at a parcel's face, half a step from now.
FN float at_face(Parcel p, int nx, int ny, int nz) {
    return max(p.c + 0.5f * (along(p.slope, nx, ny, nz) - inner(p.velocity, p.slope)), 0.0f);
}

// The most that may leave through one face. The six shares add up to the parcel, so no gust can drive it
// negative. Each face has what its own velocity and diffusion could need, and a sixth of what is left.
FN float allowance(Parcel p, int nx, int ny, int nz) {
    float needed = 2.0f * (abs(p.velocity.x) + abs(p.velocity.y) + abs(p.velocity.z)) + 6.0f * p.diffusivity;
    float share = 2.0f * max(along(p.velocity, nx, ny, nz), 0.0f) + p.diffusivity +
                  max(1.0f - needed, 0.0f) * (1.0f / 6.0f);
    return share * (p.c / max(needed, 1.0f));
}

// What leaves `here`, the cell's own parcel, for its neighbour at (nx, ny, nz). It is negative if tracer
// enters.
FN float outflux(Cell cell, Parcel here, int nx, int ny, int nz, float steps) {
    Parcel there = parcel_at(cell, nx, ny, nz, steps);
    float speed = 0.5f * (along(here.velocity, nx, ny, nz) + along(there.velocity, nx, ny, nz));
    float advected = speed * (speed > 0.0f ? at_face(here, nx, ny, nz) : at_face(there, -nx, -ny, -nz));
    float lesser = min(here.diffusivity, there.diffusivity);
    float diffused =
        (lesser > 0.0f ? 0.5f * (here.diffusivity + there.diffusivity) : 0.0f) * (here.c - there.c);
    float flux = clamp(advected + diffused, -allowance(there, -nx, -ny, -nz), allowance(here, nx, ny, nz));
    return lesser < 0.0f ? 0.0f : flux;
}
