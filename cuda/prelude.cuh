// The kernel language in CUDA. For each field, source.c names an instance of Array.
#include "cuda/call.h"

#define FN static __device__ __forceinline__
#define STRUCT(name) struct name
#define FLOAT(value) ((float)(value))
#define INT(value) ((int)(value))
#define square_root sqrtf
#define absolute fabsf
#define round_down floorf

FN float clamp(float value, float lo, float hi) { return fminf(fmaxf(value, lo), hi); }

struct Cell {
    int x, y, z;
    const txf_cuda_call *call;
    float *result; // stores collect here, in registers, and leave as whole elements
};

// One cell's values in a plane. Its alignment lets a single instruction move it.
template <class Value, int WIDTH> struct alignas(WIDTH * sizeof(Value)) Element { Value values[WIDTH]; };

template <class Value, int WIDTH> FN Element<Value, WIDTH> fetch(const Element<Value, WIDTH> *element) {
    return *element;
}

// Left to itself the compiler would load each channel on its own. It does merge repeats of these.
FN Element<float, 4> fetch(const Element<float, 4> *element) {
    Element<float, 4> e;
    asm("ld.global.v4.f32 {%0, %1, %2, %3}, [%4];"
        : "=f"(e.values[0]), "=f"(e.values[1]), "=f"(e.values[2]), "=f"(e.values[3])
        : "l"(element));
    return e;
}

FN Element<float, 2> fetch(const Element<float, 2> *element) {
    Element<float, 2> e;
    asm("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(e.values[0]), "=f"(e.values[1]) : "l"(element));
    return e;
}

// array.h describes the arrangement. All planes but the last are WIDTH wide.
template <class Value, int PLANES, int WIDTH, int LAST_WIDTH, class Index, Index ORIGIN, Index ROW,
          Index SLICE, long long ELEMENTS>
struct Array {
    template <int W>
    FN Element<Value, W> *element(unsigned long long memory, int plane, Cell cell, int dx, int dy, int dz) {
        Value *start = (Value *)__builtin_assume_aligned((void *)memory, 256) + plane * WIDTH * ELEMENTS;
        __builtin_assume(__isGlobal(start));
        return (Element<Value, W> *)start + (ORIGIN + cell.x + cell.y * ROW + cell.z * SLICE) +
               (dx + dy * ROW + dz * SLICE);
    }

    template <int W>
    FN float read(unsigned long long memory, int channel, Cell cell, int dx, int dy, int dz) {
        return fetch(element<W>(memory, channel / WIDTH, cell, dx, dy, dz)).values[channel % WIDTH % W];
    }

    FN float read(unsigned long long memory, int channel, Cell cell, int dx, int dy, int dz) {
        return channel / WIDTH < PLANES - 1 ? read<WIDTH>(memory, channel, cell, dx, dy, dz)
                                            : read<LAST_WIDTH>(memory, channel, cell, dx, dy, dz);
    }

    template <int W> FN void write(int plane, Cell cell) {
        Element<Value, W> whole;
#pragma unroll
        for (int i = 0; i < W; i++)
            whole.values[i] = plane * WIDTH + i < CHANNELS ? (Value)cell.result[plane * WIDTH + i] : 0;
        *element<W>(cell.call->output, plane, cell, 0, 0, 0) = whole;
    }

    FN void write(Cell cell) {
#pragma unroll
        for (int plane = 0; plane < PLANES - 1; plane++) write<WIDTH>(plane, cell);
        write<LAST_WIDTH>(PLANES - 1, cell);
    }
};

template <int NUMBER, class Storage> struct Input {
    FN float read(Cell cell, int channel, int dx, int dy, int dz) {
        return Storage::read(cell.call->inputs[NUMBER], channel, cell, dx, dy, dz);
    }
};

#define load(cell, field, channel, dx, dy, dz) field::read(cell, channel, dx, dy, dz)
#define EACH_OUTPUT(DO) _Pragma("unroll") for (int channel = 0; channel < CHANNELS; channel++) DO(channel)
#define commit(cell) Output::write(cell)

FN void store(Cell cell, int channel, float value) { cell.result[channel] = value; }

// ---- For tile kernels

#define SHARED __shared__
#define UNROLL_TWICE _Pragma("unroll 2")
#define HAS_SHUFFLE

struct Tile {
    int lane, row, depth;
    bool owner;
};

FN void barrier() { __syncthreads(); }

// The value that another lane of this row passes to the same call.
FN float shuffle(float value, int lane) { return __shfl_sync(~0U, value, lane); }

FN Cell moved_up(Cell cell, int slices) {
    cell.z += slices;
    return cell;
}
