// A dry-run device: it prints the source of each kernel created on it, and stores and computes nothing.
#pragma once

#include "core/device/backend.h"

// Start from {0}, and do not move it.
typedef struct txf_dry_run {
    txf_device device; // first, so that a txf_device pointer can be cast to this struct
    txf_backend backend;
    const txf_backend *original;
    FILE *out;
} txf_dry_run;

// `real` is an open device of `base` if that has `needs_device`, else NULL. There is nothing to close.
txf_device *txf_dry_run_open(txf_dry_run *self, const txf_backend *base, const txf_device *real, FILE *out);
