// The cpu back end: the tests' reference, and the baseline that GPUs are compared with.
#pragma once

#include "core/cpu/call.h"
#include "core/device/device.h"

extern const txf_backend txf_cpu_backend;

// A kernel with one setting of its switches, compiled at build time.
typedef struct txf_cpu_variant {
    const char *name;
    txf_cpu_run *run;
} txf_cpu_variant;

// Ends with a NULL name. Written by tools/build/variants.sh.
extern const txf_cpu_variant txf_cpu_variants[];
