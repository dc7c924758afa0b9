// What the host tells the kernels, and what the channels of their fields mean.
// Parameters are structs of floats alone. All is in lattice units: a cell is 1 long and a step takes 1.
#pragma once

// The kind of a cell, stored in 8 bits. The last three are ghosts beyond a face of the domain.
#define FLUID 0.0f
#define NEAR_WALL 1.0f // fluid, with a link to a solid cell
#define SOLID 2.0f
#define INFLOW 3.0f
#define OUTFLOW 4.0f
#define SLIP 5.0f

// What is observed of a cell. A probe's sample has the first five channels, a time mean all of them.
#define OBSERVED_DENSITY 0 // its difference from 1
#define OBSERVED_VELOCITY 1
#define OBSERVED_CONCENTRATION 4
#define OBSERVED_SPEED 5
#define OBSERVED_ENERGY 6 // turbulent kinetic energy
#define SAMPLE_CHANNELS 5
#define MEAN_CHANNELS 7

// A box of ghosts, or of the cells that are another block's ghosts, on its way through a staging field.
// message.h gives the arrangement.
#define STAGE_ROWS 16
STRUCT(Message) {
    float axis;               // that it crosses
    float x, y, z;            // its first cell
    float rows, layers;       // its size along the later of the other axes, and along its own
    float slice;              // its first in the staging field
    float slots;              // the channels that it has
    float c0, c1, c2, c3, c4; // which the first five are, rising; slot i is channel i after those
};

STRUCT(Factor) { float factor; };

STRUCT(Fluid) {
    float tau;         // the relaxation time of the molecular viscosity: 3 nu + 1/2
    float smagorinsky; // 18 sqrt(2) Cs^2
    float ax, ay, az;  // the body force, as an acceleration
    // A wall's stress over the square of the speed beside it, by the law of the wall.
    float wall_drag, ground_drag;
};

// The wind has a sheet for each of two times, GUST_STEPS apart, at y = 0 and 1. A new one takes the earlier
// one's place. A sheet's x runs across the wind.
#define GUST_STEPS 20
#define WIND_MEAN 0
#define WIND_GUST 1 // along the wind, to its left, and up
#define WIND_CHANNELS 4

STRUCT(Boundaries) {
    float cells_x, cells_y, cells_z;
    float x_min, x_max, y_min, y_max, z_min, z_max; // the kind of the ghosts there; FLUID if periodic
    float wind_x, wind_y;                           // the inflow's velocity, as a multiple of its profile
    float along_x;                                  // 1 if the wind blows along x, and 0 if along y
    float earlier;                                  // the y of the earlier sheet of gusts
    float blend;                                    // how far the time is from that to the later
    float anchor;                                   // the rate at which open faces follow the flow inside
};

// The velocity to add, as a multiple of the wind's profile, and any x at which its sheets have that.
STRUCT(WindRamp) { float x, y, across; };

STRUCT(Transport) {
    float tau, smagorinsky, ax, ay, az; // as in Fluid
    float diffusivity;                  // molecular
    float inverse_schmidt;              // eddy diffusivity over eddy viscosity
};

STRUCT(ScalarStep) {
    float steps; // of the flow, that a step of the plume covers
    float least; // a concentration under this is none
};

STRUCT(OutflowFlux) {
    float steps;      // as in Stride
    float nx, ny, nz; // the face's outward normal
};

// A source's box, and what it adds to a cell that lies wholly inside.
STRUCT(SourceBox) {
    float x, y, z;                            // its centre, with z above the ground
    float ax, ay, az, bx, by, bz, cx, cy, cz; // its axes
    float a, b, c;                            // half its sides
    float amount;
};

STRUCT(Sampling) {
    float ax, ay, az; // as in Fluid
    float weight;     // of this sample in a mean: 1 / n for the nth
    float noise;      // for long_sum
};

// The end of a batch of samples, which takes their number from m to n.
STRUCT(Batch) {
    float gain;   // m n / (n - m)
    float weight; // of this batch among all so far
};

// Every so many cells along each axis, from a first one. Each becomes DOWNSAMPLE_CHANNELS cells in a row: the
// concentration, and then the velocity.
#define DOWNSAMPLE_CHANNELS 4
STRUCT(Downsample) {
    float x, y, z, stride;
    float ax, ay, az; // as in Fluid
    float speed_unit;
};

// A step of the plume, as the statistics of the whole run take it.
STRUCT(Exposure) {
    float steps, time; // its length in flow steps, and its end
    float noise;       // for long_sum
    float kept,
        share; // of the peak's window: 0 if this step begins one and else 1, and how much of it this is
    float threshold;
};

// The range of y to search.
STRUCT(RowRange) { float lo, hi; };

STRUCT(ForceRange) {
    float lo, hi;                                   // as in Search
    float x_min, x_max, y_min, y_max, z_min, z_max; // solids outside these are the domain's own walls
    float tau, wall_drag, ground_drag;              // as in Fluid
};

// The faces of a user's field. Each `fixed` is 1 if that face holds the value beside it, and else 0.
STRUCT(Border) {
    float cells_x, cells_y, cells_z; // 0 along a periodic axis
    float x_min_fixed, x_min, x_max_fixed, x_max;
    float y_min_fixed, y_min, y_max_fixed, y_max;
    float z_min_fixed, z_min, z_max_fixed, z_max;
};

#define REDUCTION_SPAN 256
STRUCT(Reduction) {
    float channel;
    float lo, hi; // the block along y
};
