// Meets every kernel with the fields that the solver gives it, on no device, so that its text can be compiled
// anywhere.
#pragma once

#include "core/device/backend.h"

typedef struct dry_run {
    txf_packing (*pack)(const txf_device *device, const txf_layout *layout);
    void (*inspect)(const txf_kernel *kernel); // called once for each variant
    txf_format precision;
} dry_run;

// Fails the test if a variant that the build knows was never met.
void inspect_every_kernel(const dry_run *run);
