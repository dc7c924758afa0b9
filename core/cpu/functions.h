// The functions that a user's kernel has, by their names in GLSL. In C those are of doubles and ints.
#pragma once

FN int txf_min(int a, int b) { return a < b ? a : b; }
FN int txf_max(int a, int b) { return a > b ? a : b; }

#define min(a, b) _Generic((a) + (b), int : txf_min, default : min)(a, b)
#define max(a, b) _Generic((a) + (b), int : txf_max, default : max)(a, b)
#define clamp(x, lo, hi) min(max(x, lo), hi)
#define abs(x) _Generic((x), int : __builtin_abs, default : __builtin_fabsf)(x)
#define floor(x) floorf(x)
#define sqrt(x) sqrtf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define pow(x, y) powf(x, y)
#define NOT_A_NUMBER NAN

#define TXF_WATCH(cell)   \
    bool strayed = false; \
    cell.strayed = &strayed
#define TXF_STRAYED(cell) (*cell.strayed)
