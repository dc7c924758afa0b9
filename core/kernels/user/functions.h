// The built-in functions of users' kernels, where C, CUDA and GLSL lack them or would disagree.
#pragma once

#include "core/kernels/common/long_loop.h"
#include "core/kernels/user/checks.h"
#include "core/kernels/user/random.h"

#ifndef TXF_SELECT // the operator ?: on structs
#define TXF_SELECTABLE(Type, held, take)
#define TXF_SELECT(take, condition, yes, no) ((condition) ? (yes) : (no))
#endif

FN Cell txf_moved(Cell cell, int x, int y, int z) {
    cell.x = x;
    cell.y = y;
    cell.z = z;
    return cell;
}

// ---- Ints. The back end's TXF_ADD, TXF_SUBTRACT and TXF_MULTIPLY wrap around on overflow.

FN int txf_int(float x) {
    return x > -2147483520.0f ? (x < 2147483520.0f ? INT(x) : 2147483520) : -2147483520;
}

FN int txf_abs_int(int a) { return a < 0 ? TXF_SUBTRACT(0, a) : a; }
FN int txf_min_int(int a, int b) { return a < b ? a : b; }
FN int txf_max_int(int a, int b) { return a > b ? a : b; }
FN int txf_clamp_int(int a, int lo, int hi) { return txf_min_int(txf_max_int(a, lo), hi); }

// Rounds towards zero, as C does. GLSL defines only the quotient of positive ints, and the least int has no
// positive counterpart.
FN int txf_quotient(int a, int b) {
    int size = txf_abs_int(b), nearer = TXF_ADD(a, size);
    int steps = size < 0 ? INT(a == b) : a >= 0 ? a / size : nearer > 0 ? 0 : TXF_ADD(-nearer / size, 1);
    return (a < 0) == (b < 0) ? steps : TXF_SUBTRACT(0, steps);
}

FN int txf_remainder(int a, int b) { return TXF_SUBTRACT(a, TXF_MULTIPLY(txf_quotient(a, b), b)); }

// With the sign of b.
FN int txf_mod_int(int a, int b) {
    int rest = txf_remainder(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// ---- Floats

FN float txf_abs(float x) { return abs(x); }

// As in C, a NaN loses.
FN float txf_min(float a, float b) { return a < b || b != b ? a : b; }
FN float txf_max(float a, float b) { return a > b || b != b ? a : b; }
FN float txf_clamp(float x, float lo, float hi) { return txf_min(txf_max(x, lo), hi); }

// A large a leaves a rounding error of many b, which is reduced again. A GPU's division is inexact, so the
// floor may still be one off. Where a has no digits left for a remainder, it is 0.
FN float txf_mod(float a, float b) {
    float rest = a - b * floor(a / b), way = b < 0.0f ? -1.0f : 1.0f;
    rest = rest - b * floor(rest / b);
    rest = way * rest < 0.0f ? rest + b : rest;
    rest = way * rest >= way * b ? rest - b : rest;
    return way * rest < 0.0f || way * rest >= way * b ? 0.0f : rest;
}

// A GPU's logarithms and powers are inexact too. These are whole where they should be.
FN float txf_log2(float x) {
    float exponent = log2(x);
    return x == power_below(x) ? floor(exponent + 0.5f) : exponent;
}

FN float txf_pow(float base, float exponent) {
    if (exponent == 2.0f) return base * base;
    float power = pow(base, exponent);
    bool whole = exponent >= 0.0f && exponent == floor(exponent) && base == floor(base);
    return whole && abs(power) < 8388608.0f ? floor(power + 0.5f) : power;
}
