// Communicators over MPI. In a build without MPI, and outside mpirun, the world is txf_single_rank.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "core/parallel/partition.h"

// Whether this process was started by mpirun or srun, and is not known to be their only one.
static inline bool txf_launched_among_others(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size) size = getenv("PMI_SIZE");
    return size ? strcmp(size, "1") != 0 : getenv("PMIX_RANK") != NULL;
}

// Tells the user of a failure, just before all ranks are killed because some no longer answer.
typedef void txf_abort_handler(const txf_error *error);

// All ranks that the launcher started. They can agree and reduce, but have no blocks.
const txf_communicator *txf_world_join(txf_abort_handler *on_abort, txf_error *error);

// That world, or if it is txf_single_rank a new one of one rank with MPI, which the caller leaves.
const txf_communicator *txf_world_with_mpi(const txf_communicator *world, txf_error *error);

// Call it when the ranks have agreed for the last time. It returns when all have called it.
void txf_world_leave(const txf_communicator *world);

// Joining and leaving, for a library. MPI cannot be started twice, so it goes on until the program ends.
const txf_communicator *txf_world_attach(txf_abort_handler *on_abort, txf_error *error);
void txf_world_detach(const txf_communicator *world);
