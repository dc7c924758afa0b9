// The arguments of the loop around a kernel. It is self-contained, since user kernels are compiled with it.
#pragma once

#include <stddef.h>

// A field. Each row of cells along x has its channels one after the other, so a kernel sweeps through memory
// in a few long runs. Channel c of cell (x, y, z) is at x + c * channel + y * row + z * slice + origin.
//
// Periodic addressing along x would break up vector loads. So a field that is periodic in x has ghost cells
// there, which are updated whenever their row is written.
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
    _Atomic int
        *abandoned; // set by a user kernel whose loop does not end, so that the other cells need not wait
} txf_cpu_call;

// A kernel computes a run of up to this many cells along x into a buffer that stays in the L1 cache.
enum { TXF_CPU_RUN = 256, TXF_CPU_LINE = 16 }; // the second is the floats in a cache line

// One row for each channel, padded to avoid cache set conflicts.
typedef float txf_cpu_results[20][TXF_CPU_RUN + TXF_CPU_LINE];

typedef void txf_cpu_run(const txf_cpu_call *call, int x, int y, int z, int count, txf_cpu_results results);
