// The public API's context: a device, and the ranks. This folder is where the library joins core to the back
// ends and to MPI.
#pragma once

#include "cluster/cluster.h"

struct txf_context {
    const txf_communicator *world;
    txf_device *device;
};

// Opens and tests a device on each rank.
bool txf_context_choose(txf_context *context, const char *backend, const char *device, txf_error *error);

// Whether a call may begin. A failure is passed on to the other ranks.
bool txf_context_sound(const txf_context *context, txf_error *error);

// All the ranks, each with a block of the domain. `blocks` is as txf_partition_agree takes it.
const txf_communicator *txf_context_divide(const txf_context *context, const txf_domain *domain,
                                           const int blocks[3], txf_error *error);
bool txf_context_reunite(const txf_communicator *team, txf_error *error);

txf_lattice *txf_context_lattice(const txf_context *context, const int cells[3], const int blocks[3],
                                 txf_error *error);

#define TXF_ANY_BLOCKS ((const int[3]){-1})
