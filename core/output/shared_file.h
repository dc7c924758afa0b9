// An HDF5 file that all ranks write, each its own block. It takes its name only when it is whole.
#pragma once

#include "core/base/file.h"
#include "core/base/hdf.h"
#include "core/device/communicator.h"

typedef struct txf_shared_file {
    // Set by the caller:
    const txf_communicator *ranks;
    txf_path path;
    double bytes; // that it will hold
    bool durable; // its structure has checksums, and it is on the disk before it replaces another

    hid_t file;
} txf_shared_file;

// After it succeeds, all ranks make the same groups, datasets and attributes, and then finish.
bool txf_shared_file_create(txf_shared_file *shared, txf_error *error);

// Closes all that is open in it. `written` is false if a call to HDF5 failed on this rank.
bool txf_shared_file_finish(txf_shared_file *shared, bool written, txf_error *error);
