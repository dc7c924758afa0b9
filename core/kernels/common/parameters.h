// The kernels' parameters, and the channels of their fields.
// Parameters are structs of floats only, in lattice units: the cell size and the time step are 1.
#pragma once

// Cell flags, stored in 8 bits. The last three mark ghost cells beyond a boundary of the domain.
#define FLUID 0.0f
#define NEAR_WALL 1.0f // fluid, with a link to a solid cell
#define SOLID 2.0f
#define INFLOW 3.0f
#define OUTFLOW 4.0f
#define SLIP 5.0f

// Channels of the observed quantities. A probe's sample has the first five, a time average all of them.
#define OBSERVED_DENSITY 0 // its difference from 1
#define OBSERVED_VELOCITY 1
#define OBSERVED_CONCENTRATION 4
#define OBSERVED_SPEED 5
#define OBSERVED_ENERGY 6 // turbulent kinetic energy
#define SAMPLE_CHANNELS 5
#define MEAN_CHANNELS 7

// A message between ranks: a box of cells on its way through a staging field. core/kernels/halo/message.h
// gives the layout.
#define STAGE_ROWS 16
STRUCT(Message) {
    float along;        // the box's axis that runs along the staging field's rows
    float x, y, z;      // its first cell
    float rows, layers; // its sizes along the next two axes, in cyclic order
    float first_row;    // in the staging field, counting through its slices
    float slots;        // how many channels it carries
    // A table, as four digits in base 32 to a float, the lowest first. For packing it has the channel in each
    // slot, and for unpacking each channel's slot, or `slots` if it is not carried.
    float t0, t1, t2, t3, t4;
};

STRUCT(Factor) { float factor; };

STRUCT(Fluid) {
    float tau;         // the relaxation time of the molecular viscosity: 3 nu + 1/2
    float smagorinsky; // 18 sqrt(2) Cs^2
    float ax, ay, az;  // the body force, as an acceleration
    // Drag coefficients of the wall model: the wall stress over the square of the adjacent speed.
    float wall_drag, ground_drag;
};

// The table of the unresolved eddies over the ground has a cell for each layer, and then one of zeros.
#define SURFACE_LAYERS 5
#define LAYER_STRESS 0    // the stress that they carry, over the layer's speed squared
#define LAYER_VISCOSITY 1 // their eddy viscosity, over its speed
#define LAYER_CHANNELS 2

// The inflow field holds the inflow plane at two times, GUST_STEPS apart, at y = 0 and 1. A new plane
// replaces the earlier one. A plane's x runs across the wind.
#define GUST_STEPS 20
#define WIND_MEAN 0
#define WIND_GUST 1 // the turbulent fluctuation: along the wind, to its left, and up
#define WIND_CHANNELS 4

STRUCT(Boundaries) {
    float cells_x, cells_y, cells_z;
    float x_min, x_max, y_min, y_max, z_min, z_max; // the ghost cells' flag there; FLUID if periodic
    float wind_x, wind_y;                           // the inflow's velocity, as a multiple of its profile
    float along_x;                                  // 1 if the wind blows along x, and 0 if along y
    float earlier;                                  // the y of the earlier inflow plane
    float blend;                                    // the interpolation weight of the later one
    float anchor;                                   // the relaxation rate of open boundaries
};

// The velocity to add, as a multiple of the wind profile, and any x at which to read the inflow field.
STRUCT(WindRamp) { float x, y, across; };

STRUCT(Transport) {
    float steps;            // flow steps in one step of the scalars
    float tau, smagorinsky; // as in Fluid
    float inverse_schmidt;  // eddy diffusivity over eddy viscosity
    float wall_viscosity;   // as LAYER_VISCOSITY, beside any wall
};

STRUCT(ScalarStep) {
    float diffusivity; // molecular, times the flow steps in one step of the scalar
    float cutoff;      // a lower concentration is set to zero
};

STRUCT(OutflowFlux) {
    float diffusivity; // as in ScalarStep
    float nx, ny, nz;  // the face's outward normal
};

// A source's box, and what it adds to a cell that lies wholly inside.
STRUCT(SourceBox) {
    float x, y, z;                            // its centre, with z above the ground
    float ax, ay, az, bx, by, bz, cx, cy, cz; // its axes
    float a, b, c;                            // its half-widths
    float amount;
};

// The weights of a field's own values, and of those that are added to them.
STRUCT(Weights) { float kept, added; };

// A surface that gives heat to the air.
STRUCT(WallHeat) {
    float x_min, x_max, y_min, y_max, z_min, z_max; // it is that of the solid cells within these
    float is_fixed, value;                          // 1 and its temperature, or 0 and its heat flux
    float conductance, stanton; // the least heat transfer coefficient, and that in a wind over its speed
    float steps;                // as in ScalarStep
};

// The greatest buoyancy for which Boussinesq's approximation holds, and the present step.
STRUCT(BuoyancyLimit) { float limit, time; };

STRUCT(Sampling) {
    float ax, ay, az; // as in Fluid
    float weight;     // of this sample in a mean: 1 / n for the nth
    float noise;      // for long_sum
};

STRUCT(Unresolved) {
    float tau, smagorinsky; // as in Fluid
    float subgrid;          // the RMS of each subgrid velocity, over the eddy viscosity
    float wall_stress;      // as LAYER_STRESS, beside any wall
    float along, across;    // the variances in a surface layer, over its stress
    float weight, noise;    // as in Sampling
};

// The end of a batch of samples, which takes their number from m to n.
STRUCT(Batch) {
    float gain;   // m n / (n - m)
    float weight; // of this batch among all so far
};

// Every `stride`th cell along each axis, from (x, y, z). Each becomes DOWNSAMPLE_CHANNELS cells in a row: the
// concentration, and then the velocity.
#define DOWNSAMPLE_CHANNELS 4
STRUCT(Downsample) {
    float x, y, z, stride;
    float ax, ay, az; // as in Fluid
    float speed_unit;
};

// A step of the scalar, for the exposure statistics: dosage, toxic load, peak and arrival time.
STRUCT(Exposure) {
    float steps, time; // its length in flow steps, and its end
    float noise;       // for long_sum
    float kept;        // 0 if this step begins a window of the peak, else 1
    float share;       // this step's fraction of that window
    float threshold;
    float toxic_exponent, per_toxic_unit;
};

// From one nested level to another. The target's cell n has its centre at scale * n + (x, y, z), where the
// source's cell m has its centre at m.
STRUCT(LevelTransfer) {
    float scale, x, y, z;
    float tau, ax, ay, az; // of the source, as in Fluid
};

// A step of the scalar, and the box of the finer of two levels.
STRUCT(InterfaceFlux) { float diffusivity, x_min, x_max, y_min, y_max, z_min, z_max; };

// The range of y that a reduction covers, or that of a value.
STRUCT(Range) { float lo, hi; };

STRUCT(MassRange) { float lo, hi, factor; };

STRUCT(ForceRange) {
    float lo, hi;                                   // as in Range
    float x_min, x_max, y_min, y_max, z_min, z_max; // solids outside these are the domain's own walls
    float tau, wall_drag, ground_drag;              // as in Fluid
    float covered_x_min, covered_x_max, covered_y_min, covered_y_max, covered_z_max; // left to a finer level
};

// A user field's boundary conditions. `fixed` is 1 for Dirichlet, with the next value, and 0 for Neumann.
STRUCT(Border) {
    float cells_x, cells_y, cells_z; // 0 along a periodic axis
    float x_min_fixed, x_min, x_max_fixed, x_max;
    float y_min_fixed, y_min, y_max_fixed, y_max;
    float z_min_fixed, z_min, z_max_fixed, z_max;
};

// A reduction over a subdomain, which is divided into spans: see span.h.
STRUCT(Reduction) {
    float x_min, x_max, y_min, y_max;
    float columns, rows; // of spans
    float height;        // of a span, in cells
    float channel;
    float checks, launch; // for find_fault.h: how many the kernel has, and its number from 1
};
