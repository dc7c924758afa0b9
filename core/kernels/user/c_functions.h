// What C and CUDA both need for users' kernels. glsl/functions.glsl is the same for GLSL.
#pragma once

// The names without an f would take doubles.
#define ceil(x) ceilf(x)
#define sin(x) sinf(x)
#define cos(x) cosf(x)
#define atan2(y, x) atan2f(y, x)
#define exp(x) expf(x)
#define log(x) logf(x)
#define log2(x) log2f(x)
#define pow(x, y) powf(x, y)

// Only unsigned ints wrap around.
#define TXF_ADD(a, b) ((int)((unsigned)(a) + (unsigned)(b)))
#define TXF_SUBTRACT(a, b) ((int)((unsigned)(a) - (unsigned)(b)))
#define TXF_MULTIPLY(a, b) ((int)((unsigned)(a) * (unsigned)(b)))

struct TxfChecks {
    int fault, turns;
};

#define TXF_BEGIN_CHECKS(cell)        \
    struct TxfChecks checks = {0, 0}; \
    cell.checks = &checks
#define TXF_CHECKS(cell) (*cell.checks)
