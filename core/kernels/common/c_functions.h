// What a user's kernel has alike in C and in CUDA, where GLSL's names would be functions of doubles.
#pragma once

#define clamp(x, lo, hi) min(max(x, lo), hi)
#define floor(x) floorf(x)
#define sqrt(x) sqrtf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define pow(x, y) powf(x, y)

// For the guards of core/program/wrapper.c.
#define TXF_WATCH(cell)   \
    bool strayed = false; \
    cell.strayed = &strayed
#define TXF_STRAYED(cell) (*cell.strayed)
