// Communicators over MPI. In a build without MPI, and outside mpirun, the world is txf_single_rank.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "cluster/partition.h"

// Whether this process was started by mpirun or srun, and is not known to be their only one.
static inline bool txf_launched_among_others(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size) size = getenv("PMI_SIZE");
    return size ? strcmp(size, "1") != 0 : getenv("PMIX_RANK") != NULL;
}

// Tells the user of a failure, just before all ranks are killed because some no longer answer.
typedef void txf_last_words(const txf_error *error);

// All ranks that the launcher started. They can agree and reduce, but have no blocks.
const txf_communicator *txf_world_join(txf_last_words *last_words, txf_error *error);

// That world, or if it is txf_single_rank a new one of one rank with MPI, which the caller leaves.
const txf_communicator *txf_world_with_mpi(const txf_communicator *world, txf_error *error);

// Call it when the ranks have agreed for the last time. It returns when all have called it.
void txf_world_leave(const txf_communicator *world);

// Joining and leaving, for a library. MPI cannot be started twice, so it goes on until the program ends.
const txf_communicator *txf_world_visit(txf_last_words *last_words, txf_error *error);
void txf_world_end_visit(const txf_communicator *world);

// Seconds that a rank's host has spent in each part of its exchanges.
typedef struct txf_meter {
    double gather, readback, network, upload;
} txf_meter;

typedef struct txf_team_options {
    txf_partition partition; // its speeds are copied
    // For benchmarks:
    bool loops_back[3]; // along a periodic axis with one block, a rank exchanges with itself through MPI
    bool in_turn;       // each part of a step ends before the next begins
    txf_meter *meter;   // to add to, or NULL
} txf_team_options;

// The world's first ranks, as many as the partition has blocks. All ranks of a world with MPI call it, and
// the others get NULL with no error.
const txf_communicator *txf_team_form(const txf_communicator *world, const txf_team_options *options,
                                      txf_error *error);

// Agrees, and frees the team. Accepts NULL.
bool txf_team_disband(const txf_communicator *team, txf_error *error);
