// The kernel language in CUDA. For each field, source.c names an instance of Array.
#include "cuda/call.h"

#define FN static __device__ __forceinline__
#define STRUCT(name) struct name
#define FLOAT(value) ((float)(value))
#define INT(value) ((int)(value))
#ifdef SPARSE // see entry.cuh
#define rarely(cell, condition) ((cell).is_rare ? (*(cell).is_rare = (condition), false) : true)
#else
#define rarely(cell, condition) (condition)
#endif
#define multiply_add fmaf
#define raised(x, y) powf(x, y)

FN float clamp(float value, float lo, float hi) { return fminf(fmaxf(value, lo), hi); }

FN float power_below(float value) { return __uint_as_float(__float_as_uint(value) & 0x7f800000); }

// Rounds to a multiple of a * b, both powers of two, by adding and subtracting a number 2^23 times as large.
FN float nearest_multiple(float value, float a, float b) {
    return __fmaf_rn(a, -0x1.8p23f * b, __fmaf_rn(a, 0x1.8p23f * b, value));
}

struct Cell {
    int x, y, z;
    const txf_cuda_call *call;
    float *result;            // stores collect here, in registers, and leave as whole elements
    bool *is_left;            // by `leave`, so that nothing is written
    struct TxfChecks *checks; // of a user kernel
    bool *is_rare;            // in a sparse kernel's first pass, for the condition of `rarely`
};

#include "cuda/array.cuh"

template <int NUMBER, class Storage> struct Input {
    FN float read(Cell cell, int channel, int dx, int dy, int dz) {
        return Storage::read(cell.call->inputs[NUMBER], channel, cell, dx, dy, dz);
    }
};

#define load(cell, field, channel, dx, dy, dz) field::read(cell, channel, dx, dy, dz)
#define EACH_OUTPUT(DO) _Pragma("unroll") for (int channel = 0; channel < CHANNELS; channel++) DO(channel)
#define commit(cell) Output::write(cell)
#define leave(cell) return (void)(*(cell).is_left = true)

FN void store(Cell cell, int channel, float value) { cell.result[channel] = value; }

// ---- For tile kernels

#define SHARED_FLOATS(name, count)                          \
    static_assert((count) * sizeof(float) <= SHARED_BYTES); \
    extern __shared__ float name[]
#define UNROLL_TWICE _Pragma("unroll 2")
#define HAS_SHUFFLE
#define BUFFERS 2 // buffers in shared memory

FN void barrier() { __syncthreads(); }

// Warp shuffle: the value passed by the thread that is `lanes` further along this row.
FN float shuffle(float value, int lanes) {
    return lanes < 0 ? __shfl_up_sync(~0U, value, -lanes) : __shfl_down_sync(~0U, value, lanes);
}

#ifdef TILE_ROWS
#include "core/kernels/common/tile.h"
#endif
