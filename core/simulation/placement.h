// Placement of the flow on the ranks: its storage and precision, and the domain decomposition.
#pragma once

#include "core/io/summary.h"
#include "core/parallel/partition.h"
#include "core/simulation/context.h"

// Start from {0}. All ranks make each call.
typedef struct txf_placement {
    txf_context *context;
    txf_storage storage;  // the same on all ranks
    txf_format precision; // likewise; if it is set beforehand, it holds unless an option gives another

    // Once it is decomposed:
    const txf_communicator *team; // NULL without MPI, and on an idle rank
    bool idle;                    // the domain has no block for this rank
    txf_subdomain subdomain;
    txf_block_info *blocks; // one for each rank of the team
} txf_placement;

// Starts the context, and chooses the storage and the precision.
bool txf_placement_begin(txf_placement *placement, txf_context *context, bool needs_populations,
                         txf_error *error);

txf_subdomain txf_placement_subdomain(const txf_placement *placement, const txf_setup *setup,
                                      const txf_communicator *ranks);

// Decomposes the domain as the options say, or else as is fastest. Unequal ranks are timed for load balance.
bool txf_placement_decompose(txf_placement *placement, const txf_setup *setup, txf_error *error);

// The same with a given team, in place of any that it has. The world must have MPI.
bool txf_placement_decompose_as(txf_placement *placement, const txf_setup *setup,
                                const txf_team_options *team, txf_error *error);

// The team's cell updates a second for the flow alone, from a short benchmark.
double txf_placement_measure_speed(const txf_placement *placement, txf_error *error);

// Checks device memory. The TXF_NO_DEVICE error names the largest similar lattice that fits. `cell`: m, or 0.
bool txf_placement_check_fit(const txf_placement *placement, double cell, txf_error *error);

// Reads the team's temperatures and free memory anew.
bool txf_placement_read_sensors(txf_placement *placement, txf_error *error);

// Agrees on the error, and frees all.
bool txf_placement_end(txf_placement *placement, txf_error *error);
