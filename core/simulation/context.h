// What a process computes with: the ranks, its device, and what the user has asked of them. The commands and
// the library each fill one in, which is how this layer gets the back ends and MPI without naming them.
#pragma once

#include "core/parallel/rank_info.h"

// What is NULL or negative is chosen automatically.
typedef struct txf_compute_options {
    const char *backend, *device;
    int storage, precision; // a txf_storage and a txf_format
    int blocks[3];          // along each axis
} txf_compute_options;

// Start with the first three, and zeros.
struct txf_context {
    const txf_backend *const *backends; // the fastest first, and then NULL
    const txf_communicator *world;
    txf_compute_options options;

    txf_device *device;   // if it is set beforehand, the context takes it over
    bool is_dry_run;      // the device computes nothing, and is not the context's
    txf_rank_info *ranks; // of the world
};

// Opens and tests a device on each rank, unless that has been done.
bool txf_context_start(txf_context *context, txf_error *error);
void txf_context_stop(txf_context *context);

// A lattice with a block on each rank.
txf_lattice *txf_context_lattice(txf_context *context, const int cells[3], txf_error *error);
