// The C back end: the tests' oracle, and the baseline that GPUs are compared with.
#pragma once

#include "core/device/device.h"

extern const txf_backend txf_cpu_backend;

// A field: one array of floats a channel. Cell (x, y, z) is at x + y * row + z * slice + origin.
typedef struct txf_cpu_array {
    float *values;
    ptrdiff_t origin, row, slice, channel;
    int channels;
} txf_cpu_array;

typedef struct txf_cpu_call {
    txf_cpu_array inputs[TXF_MAX_INPUTS], output;
    const void *parameters;
} txf_cpu_call;

// A kernel with one setting of its switches, compiled at build time. It computes a row of cells along x.
typedef struct txf_cpu_variant {
    const char *name;
    void (*run_row)(const txf_cpu_call *call, int x_lo, int x_hi, int y, int z);
} txf_cpu_variant;

// Ends with a NULL name. Written by tools/build/variants.sh.
extern const txf_cpu_variant txf_cpu_variants[];
