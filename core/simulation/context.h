// The compute context of a process: its ranks, its device and the options for them. The commands and the
// library each fill one in, so this layer gets the back ends and MPI without depending on them.
#pragma once

#include "core/parallel/rank_info.h"

// What is NULL or negative is chosen automatically.
typedef struct txf_compute_options {
    const char *backend, *device;
    int storage, precision;     // a txf_storage and a txf_format
    int blocks[3];              // along each axis
    txf_exchange_path exchange; // the first to try
} txf_compute_options;

// Set the first three members, and zero the rest.
struct txf_context {
    const txf_backend *const *backends; // the fastest first, and then NULL
    const txf_communicator *world;
    txf_compute_options options;

    txf_device *device;   // if it is set beforehand, the context takes it over
    bool is_dry_run;      // the device is a dry-run device, which the context does not own
    txf_rank_info *ranks; // of the world
};

// Opens and tests a device on each rank, unless that has been done.
bool txf_context_start(txf_context *context, txf_error *error);
void txf_context_stop(txf_context *context);

// How many ranks use a rank's device.
int txf_context_sharers(const txf_context *context, int rank);

// Creates a user's lattice, decomposed into one subdomain for each rank.
txf_lattice *txf_context_lattice(txf_context *context, const int cells[3], txf_error *error);

// The same for a program, if all ranks have the same one and the same `variant` of its run.
txf_lattice *txf_context_lattice_for(txf_context *context, const txf_program *program, uint64_t variant,
                                     txf_error *error);
