// A device on paper. It prints the text of each kernel that is made on it, and holds and computes nothing.
#pragma once

#include "core/device/backend.h"

// Start from {0}, and do not move it.
typedef struct txf_dry_run {
    txf_device device; // first, so that a pointer to it is one to the paper
    txf_backend backend;
    const txf_backend *original;
    FILE *out;
} txf_dry_run;

// `real` is an open device of that back end if it asks its driver, and else NULL. There is nothing to close.
txf_device *txf_dry_run_open(txf_dry_run *paper, const txf_backend *backend, const txf_device *real,
                             FILE *out);
