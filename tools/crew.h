// The ranks, their devices, and the block that each computes.
#pragma once

#include "cluster/cluster.h"
#include "core/output/summary.h"
#include "tools/options.h"

// Start from {0}. All ranks make each call.
typedef struct txf_crew {
    const txf_communicator *world;
    txf_device *device;
    txf_storage storage;  // the same on all ranks
    txf_format precision; // likewise; if it is set beforehand, it holds unless an option gives another
    txf_member *members;  // of the world

    // Once it is placed:
    const txf_communicator *team; // NULL without MPI, and on an idle rank
    bool idle;                    // the domain has no block for this rank
    txf_site site;
    txf_share *shares; // of the team
} txf_crew;

// Opens the device that the options ask for, and tests it.
bool txf_crew_gather(txf_crew *crew, const txf_communicator *world, const txf_options *options,
                     bool needs_populations, txf_error *error);

txf_site txf_crew_site(const txf_crew *crew, const txf_setup *setup, const txf_communicator *ranks);

// Shares a domain out, as the options say or else as is fastest. Ranks that differ are timed first.
bool txf_crew_place(txf_crew *crew, const txf_setup *setup, const txf_options *options, txf_error *error);

// The same with a given team, in place of any that it has. The world must have MPI.
bool txf_crew_place_on(txf_crew *crew, const txf_setup *setup, const txf_team_options *team,
                       txf_error *error);

// Fails with TXF_NO_DEVICE, and the largest lattice of the same shape that would fit. `cell` is in m, or 0.
bool txf_crew_check_fit(const txf_crew *crew, double cell, txf_error *error);

// Reads the team's sensors anew.
bool txf_crew_muster(txf_crew *crew, txf_error *error);

void txf_crew_show(const txf_crew *crew);

// Agrees on the error, and frees all.
bool txf_crew_dismiss(txf_crew *crew, txf_error *error);
