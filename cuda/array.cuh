// Loads and stores in a field's arrays. array.h describes the arrangement.
#include "core/kernels/common/dither.h"
#include "core/kernels/common/wrap.h"

// Without aliasing (NO_ALIAS), loads are non-coherent and can be reordered. Newer GPUs also prefetch the
// line.
#ifndef NO_ALIAS
#define LOAD "ld.global"
#elif __CUDA_ARCH__ < 900
#define LOAD "ld.global.nc"
#else
#define LOAD "ld.global.nc.L2::128B"
#endif

struct Half {
    unsigned short bits;
};

// One cell's values in a plane, as words of 32 bits, or as one smaller word. One instruction moves it.
template <class Value, int WIDTH> struct Element {
    static constexpr int BYTES = WIDTH * sizeof(Value);
    unsigned words[(BYTES + 3) / 4];

    // Vector loads in PTX: the compiler would load each channel separately. It does merge repeated ones.
    __device__ explicit Element(const Value *at) {
        unsigned *w = words;
        if constexpr (BYTES == 16)
            asm(LOAD ".v4.b32 {%0, %1, %2, %3}, [%4];"
                : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                : "l"(at));
        if constexpr (BYTES == 8) asm(LOAD ".v2.b32 {%0, %1}, [%2];" : "=r"(w[0]), "=r"(w[1]) : "l"(at));
        if constexpr (BYTES == 4 && WIDTH > 1) asm(LOAD ".b32 %0, [%1];" : "=r"(w[0]) : "l"(at));
        if constexpr (BYTES == 4 && WIDTH == 1) w[0] = *(const unsigned *)at;
        if constexpr (BYTES == 2) asm(LOAD ".u16 %0, [%1];" : "=r"(w[0]) : "l"(at));
        if constexpr (BYTES == 1) w[0] = *(const unsigned char *)at;
    }

    __device__ float operator[](int i) const {
        if constexpr (sizeof(Value) == 4) return __uint_as_float(words[i]);
        if constexpr (sizeof(Value) == 1) return words[0] >> 8 * i & 0xff;
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((unsigned short)(words[i / 2] >> i % 2 * 16)));
        return value;
    }

    FN unsigned word_of(const float *values) {
        unsigned word = 0;
        if constexpr (sizeof(Value) == 4) word = __float_as_uint(values[0]);
        if constexpr (sizeof(Value) == 2)
            asm("{.reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b};}"
                : "=r"(word)
                : "f"(values[0]), "f"(WIDTH > 1 ? values[1] : 0.0f));
        if constexpr (sizeof(Value) == 1)
            for (int i = 0; i < WIDTH; i++) word |= (unsigned)values[i] << 8 * i;
        return word;
    }

    FN void write(Value *at, const float *values) {
        auto w = [=](int i) { return word_of(values + i * 4 / sizeof(Value)); };
        if constexpr (BYTES == 16)
            asm volatile("st.global.v4.b32 [%4], {%0, %1, %2, %3};" ::"r"(w(0)), "r"(w(1)), "r"(w(2)),
                         "r"(w(3)), "l"(at));
        if constexpr (BYTES == 8)
            asm volatile("st.global.v2.b32 [%2], {%0, %1};" ::"r"(w(0)), "r"(w(1)), "l"(at));
        if constexpr (BYTES == 4) *(unsigned *)at = w(0);
        if constexpr (BYTES == 2) *(unsigned short *)at = w(0);
        if constexpr (BYTES == 1) *(unsigned char *)at = w(0);
    }
};

// A cell's index in a plane. X, Y and Z are the periods of the periodic axes, and otherwise 0.
template <class Index, Index ORIGIN, Index ROW, Index SLICE, int X, int Y, int Z> struct Grid {
    FN Index at(int x, int y, int z) { return ORIGIN + x + y * ROW + z * SLICE; }

    // An offset along a non-periodic axis is a constant, which costs no instruction.
    template <int W, class Value> FN const Value *beside(const Value *plane, Cell c, int dx, int dy, int dz) {
        Index index = at(X ? wrapped(c.x + dx, X) : c.x, Y ? wrapped(c.y + dy, Y) : c.y,
                         Z ? wrapped(c.z + dz, Z) : c.z);
        return plane + W * (long long)index +
               W * (long long)((X ? 0 : dx) + (Y ? 0 : dy) * ROW + (Z ? 0 : dz) * SLICE);
    }
};

// All planes but the last are WIDTH wide.
template <class Value, int PLANES, int WIDTH, int LAST_WIDTH, class Layout, long long ELEMENTS> struct Array {
    FN Value *plane_of(unsigned long long memory, int plane) {
        Value *start = (Value *)__builtin_assume_aligned((void *)memory, 256) + plane * WIDTH * ELEMENTS;
        __builtin_assume(__isGlobal(start));
        return start;
    }

    template <int W>
    FN float read(unsigned long long memory, int channel, Cell cell, int dx, int dy, int dz) {
        const Value *plane = plane_of(memory, channel / WIDTH);
        return Element<Value, W>(Layout::template beside<W>(plane, cell, dx, dy, dz))[channel % WIDTH % W];
    }

    FN float read(unsigned long long memory, int channel, Cell cell, int dx, int dy, int dz) {
        return channel / WIDTH < PLANES - 1 ? read<WIDTH>(memory, channel, cell, dx, dy, dz)
                                            : read<LAST_WIDTH>(memory, channel, cell, dx, dy, dz);
    }

    FN void write(Cell cell) {
        const float *d = cell.call->dither;
        float noise = noise_at(cell.x, cell.y, cell.z, Dither{d[0], d[1], d[2], d[3]}),
              values[PLANES * WIDTH] = {};
#pragma unroll
        for (int i = 0; i < CHANNELS; i++)
            values[i] = i < DITHERED ? as_half(cell.result[i], noise_for(noise, i)) : cell.result[i];

        long long index = Layout::at(cell.x, cell.y, cell.z);
#pragma unroll
        for (int plane = 0; plane < PLANES - 1; plane++)
            Element<Value, WIDTH>::write(plane_of(cell.call->output, plane) + WIDTH * index,
                                         values + plane * WIDTH);
        Element<Value, LAST_WIDTH>::write(plane_of(cell.call->output, PLANES - 1) + LAST_WIDTH * index,
                                          values + (PLANES - 1) * WIDTH);
    }
};
