// The maths functions of user kernels in C and CUDA, where GLSL's names would take doubles.
#pragma once

#define clamp(x, lo, hi) min(max(x, lo), hi)
#define floor(x) floorf(x)
#define sqrt(x) sqrtf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define pow(x, y) powf(x, y)

// For the bounds checks of core/program/wrapper.c.
#define TXF_CHECK_BOUNDS(cell)  \
    bool out_of_bounds = false; \
    cell.out_of_bounds = &out_of_bounds
#define TXF_OUT_OF_BOUNDS(cell) (*cell.out_of_bounds)
