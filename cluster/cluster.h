// Communicators over MPI. In a build without MPI, and outside mpirun, the world is txf_single_rank.
#pragma once

#include "core/parallel/partition.h"

// Reports a failure just before MPI_Abort, when some ranks no longer respond.
typedef void txf_abort_handler(const txf_error *error);

// All ranks that the launcher started. The world has collectives, but no subdomains.
const txf_communicator *txf_world_join(txf_abort_handler *on_abort, txf_error *error);

// Returns `world`, or for txf_single_rank a new one-rank MPI world, which the caller must leave.
const txf_communicator *txf_world_with_mpi(const txf_communicator *world, txf_error *error);

// Finalises MPI, after a barrier. Call it after the last `agree`.
void txf_world_leave(const txf_communicator *world);

// Join and leave, for the library. MPI cannot be initialised twice, so it stays up until the process exits.
const txf_communicator *txf_world_attach(txf_abort_handler *on_abort, txf_error *error);
void txf_world_detach(const txf_communicator *world);
