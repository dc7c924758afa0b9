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
#define SEEN_DENSITY 0 // its difference from 1
#define SEEN_VELOCITY 1
#define SEEN_CONCENTRATION 4
#define SEEN_SPEED 5
#define SEEN_ENERGY 6 // turbulent kinetic energy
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

STRUCT(Gain) { float factor; };

STRUCT(Fluid) {
    float tau;         // the relaxation time of the molecular viscosity: 3 nu + 1/2
    float smagorinsky; // 18 sqrt(2) Cs^2
    float ax, ay, az;  // the body force, as an acceleration
};

STRUCT(Faces) {
    float cells_x, cells_y, cells_z;
    float x_min, x_max, y_min, y_max, z_min, z_max; // the kind of the ghosts there; FLUID if periodic
    float wind_x, wind_y;                           // the inflow's velocity, as a multiple of its profile
    float anchor;                                   // the rate at which open faces follow the flow inside
};

// The velocity to add, as a multiple of the wind's profile.
STRUCT(Push) { float x, y; };

STRUCT(Carrier) {
    float tau, smagorinsky, ax, ay, az; // as in Fluid
    float diffusivity;                  // molecular
    float inverse_schmidt;              // eddy diffusivity over eddy viscosity
};

// The flow steps that a step of the plume covers.
STRUCT(Stride) { float steps; };

STRUCT(Tally) {
    float steps;      // as in Stride
    float nx, ny, nz; // the face's outward normal
};

// What a source adds to each of the 2 x 2 x 2 cells from (x, y, z), named by their offsets.
STRUCT(Release) {
    float x, y, z;
    float c000, c100, c010, c110, c001, c101, c011, c111;
};

STRUCT(Observer) {
    float ax, ay, az; // as in Fluid
    float weight;     // of this sample in a mean: 1 / n for the nth
};

// The range of y to search.
STRUCT(Search) { float lo, hi; };
