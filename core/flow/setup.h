// A problem as the solver takes it, in lattice units: a cell is 1 long, a step takes 1, and the density is 1.
// Concentrations are in any unit. The setup outlives whatever is made from it.
#pragma once

#include <stdint.h>

#include "core/device/halo.h"

// The default for the constant Cs of the turbulence model: Lilly's value for isotropic turbulence.
#define TXF_SMAGORINSKY 0.17

typedef enum txf_face_kind { TXF_PERIODIC, TXF_WALL, TXF_SLIP, TXF_INFLOW, TXF_OUTFLOW } txf_face_kind;

typedef struct txf_face {
    txf_face_kind kind;
    double velocity[3]; // of a wall, along itself
} txf_face;

// A point, as weights that add up to 1 on the 2 x 2 x 2 cells from `corner`, in array order.
// Cells that are solid or outside the domain have no weight.
typedef struct txf_stencil {
    int corner[3];
    double weight[8];
} txf_stencil;

static inline txf_box txf_stencil_box(const txf_stencil *stencil) {
    const int *lo = stencil->corner;
    return (txf_box){{lo[0], lo[1], lo[2]}, {lo[0] + 2, lo[1] + 2, lo[2] + 2}};
}

typedef struct txf_emitter {
    txf_stencil stencil;
    double rate;       // the concentration that a step adds, summed over the stencil
    double start, end; // in steps, not always whole ones
} txf_emitter;

typedef struct txf_setup {
    int cells[3];
    txf_face faces[3][2]; // by axis, low side first

    // Writes 1 for each solid cell of a box inside the domain, and 0 for the others. NULL if nothing is
    // solid.
    bool (*voxelize)(const void *geometry, txf_box box, uint8_t *solid, txf_error *error);
    const void *geometry;

    double viscosity;
    double smagorinsky; // the constant Cs; 0 for no turbulence model
    bool bgk;
    double acceleration[3];

    const double *profile; // the wind's speed in each layer of cells; NULL for no wind
    double heading[2];     // the unit vector that it blows along
    int ramp_steps;        // over which it rises from rest

    double diffusivity;
    int plume_stride; // flow steps to one of the plume; 0 for no plume
    int emitter_count;
    const txf_emitter *emitters;

    int64_t mean_from; // the first step that the means may sample
    int mean_stride;   // 0 for no means
    int probe_count;
    const txf_stencil *probes;
    int64_t probe_stride;
} txf_setup;

static inline txf_domain txf_setup_domain(const txf_setup *setup) {
    txf_domain domain = {.box = txf_box_of_size(setup->cells[0], setup->cells[1], setup->cells[2])};
    for (int axis = 0; axis < 3; axis++) domain.periodic[axis] = setup->faces[axis][0].kind == TXF_PERIODIC;
    return domain;
}
