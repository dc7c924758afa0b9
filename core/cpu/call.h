// What the cpu back end hands to the loop around a kernel. It stands alone, since a user's kernel is compiled
// with it.
#pragma once

#include <stddef.h>

// A field. Each row of cells along x has its channels one after the other, so a kernel sweeps through memory
// in a few long runs. Channel c of cell (x, y, z) is at x + c * channel + y * row + z * slice + origin.
//
// Wrapping along x would part neighbours that a vector loads together. So there, a field that wraps has
// ghosts after all, which are renewed whenever their row is written.
typedef struct txf_cpu_array {
    float *values;
    ptrdiff_t origin, channel, row, slice;
    int channels, ghost, period[3];
} txf_cpu_array;

static inline float *txf_cpu_address(const txf_cpu_array *array, int channel, int x, int y, int z) {
    return array->values + (array->origin + channel * array->channel + y * array->row + z * array->slice + x);
}

typedef struct txf_cpu_call {
    txf_cpu_array inputs[4], output;
    const void *parameters;
} txf_cpu_call;

// A kernel computes a run of up to this many cells along x into a buffer that stays in the fastest cache.
enum { TXF_CPU_RUN = 256, TXF_CPU_LINE = 16 }; // the second is the floats in a line of the cache

// For each channel. It is padded, so that its rows use all of the cache's sets.
typedef float txf_cpu_results[20][TXF_CPU_RUN + TXF_CPU_LINE];

typedef void txf_cpu_run(const txf_cpu_call *call, int x, int y, int z, int count, txf_cpu_results results);
