// A kernel's stores are collected here, and written as whole texels.
float result[4 * PLANES];

void store(Cell cell, int channel, float value) { result[channel] = value; }

#ifdef HALVES

// Rounds to the nearest multiple of a * b, which are powers of two.
float nearest_multiple(float value, float a, float b) {
#if __VERSION__ >= 400
    precise float rounded = fma(a, -12582912.0 * b, fma(a, 12582912.0 * b, value)); // as in cuda/prelude.cuh
    return rounded;
#else
    return floor(value / a / b + 0.5) * b * a;
#endif
}

#include "core/kernels/common/dither.h"

uniform vec4 dither;

#endif

void finish_result(Cell cell) {
    for (int i = CHANNELS; i < 4 * PLANES; i++) result[i] = 0.0;
#ifdef HALVES
    // Some drivers round when converting to fp16 and most truncate, so store values that are already exact.
    float noise = noise_at(cell.x, cell.y, cell.z, Dither(dither.x, dither.y, dither.z, dither.w));
#define ROUND(i) result[i] = as_half(result[i], i < DITHERED ? noise_for(noise, i) : 0.0)
    EACH_OUTPUT(ROUND);
#endif
}

vec4 result_texel(int plane) {
    return OUTPUT_SCALE *
           vec4(result[4 * plane], result[4 * plane + 1], result[4 * plane + 2], result[4 * plane + 3]);
}
