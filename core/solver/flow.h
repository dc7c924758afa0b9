// The lattice Boltzmann flow on one subdomain: stream and collide, wall model, boundaries and halo exchange.
#pragma once

#include "core/solver/boundaries.h"
#include "core/solver/forcing.h"
#include "core/solver/state.h"
#include "core/solver/wall_stress.h"

enum { TXF_TWO_STEP_SIDE = 8 }; // the least size of a subdomain in which two_step_test.h has room

// A pass that streams and collides, and the order in which it takes the cells.
typedef struct txf_sweep {
    txf_pass *pass;
    txf_region shell; // computed before the halo exchange starts
    txf_box interior; // computed during it
} txf_sweep;

// Other parts of the solver read the members above the blank line, and add to the registry.
typedef struct txf_flow {
    const txf_subdomain *subdomain;
    txf_registry *registry;
    int64_t steps;    // taken so far
    txf_field *state; // with ghost cells; those from another subdomain hold only the incoming populations
    txf_field *flags;
    txf_wall_stress ground;
    Fluid fluid;
    struct txf_flow *coarser; // the next level's, or NULL

    txf_field *spare;      // the ping-pong partner, which the next step overwrites
    txf_field *earlier;    // whichever of the two has the ghost cells of the step before
    txf_sweep once, twice; // by the steps that they take; the second may have no pass
    txf_boundaries boundaries;
    txf_forcing forcing;
    txf_halo *halo;
} txf_flow;

double txf_flow_bytes(const txf_subdomain *subdomain);

// The fluid starts at rest. This initialises the registry, which the caller clears, and which owns the flow
// and all parts that are made from it.
txf_flow *txf_flow_create(const txf_subdomain *subdomain, txf_registry *registry, txf_error *error);

// Zeroed memory for such a part, or NULL after an error.
void *txf_flow_allocate(txf_flow *flow, size_t size, txf_error *error);

// Whether a coarser level still stands in for it.
static inline bool txf_flow_is_idle(const txf_flow *flow) {
    return flow->steps < flow->subdomain->setup->idle_steps;
}

// If the coupling of nested levels follows, the halo is left to be exchanged after that.
bool txf_flow_step(txf_flow *flow, txf_error *error);

// The same as two calls of txf_flow_step, bit for bit, but in one pass over memory where it can.
bool txf_flow_step_twice(txf_flow *flow, txf_error *error);

// The seed of the dither in a kernel of the present step.
uint64_t txf_flow_seed(const txf_flow *flow);

// Initial condition: sets each fluid cell, and each ghost cell of a slip or open boundary, from `start`.
typedef Moments txf_flow_start(const void *context, const int cell[3]);
bool txf_flow_set(txf_flow *flow, txf_flow_start *start, const void *context, txf_error *error);

// Call it when the fluid extent of the state has been written, as it was after that many steps.
bool txf_flow_restart(txf_flow *flow, int64_t steps, txf_error *error);

// Writes each cell's density and velocity at OBSERVED_DENSITY and OBSERVED_VELOCITY of its `channels` floats.
bool txf_flow_read(const txf_flow *flow, txf_box box, int channels, float *observed, txf_error *error);

// The parameters of the kernels that observe this flow.
Sampling txf_flow_sampling(const txf_flow *flow, double weight);
