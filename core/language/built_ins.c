#include "core/language/built_ins.h"

#include <math.h>
#include <stddef.h>

static double modulo(double a, double b) {
    double rest = fmod(a, b);
    return rest * b < 0 ? rest + b : rest;
}

// core/kernels/user/functions.h defines those that are emitted with the prefix txf.
const txf_built_in txf_built_ins[] = {
    {"abs", "x", TXF_MATHS, "nn", "txf_abs", .one = fabs},
    {"min", "a, b", TXF_MATHS, "nnn", "txf_min", .two = fmin},
    {"max", "a, b", TXF_MATHS, "nnn", "txf_max", .two = fmax},
    {"clamp", "x, least, most", TXF_MATHS, "nnnn", "txf_clamp", .one = NULL},
    {"mod", "a, b", TXF_MATHS, "nnn", "txf_mod", .two = modulo},
    {"floor", "x", TXF_MATHS, "ff", "floor", .one = floor},
    {"ceil", "x", TXF_MATHS, "ff", "ceil", .one = ceil},
    {"sqrt", "x", TXF_MATHS, "ff", "sqrt", .one = sqrt},
    {"sin", "x", TXF_MATHS, "ff", "sin", .one = sin},
    {"cos", "x", TXF_MATHS, "ff", "cos", .one = cos},
    {"atan2", "y, x", TXF_MATHS, "fff", "atan2", .two = atan2},
    {"exp", "x", TXF_MATHS, "ff", "exp", .one = exp},
    {"log", "x", TXF_MATHS, "ff", "log", .one = log},
    {"log2", "x", TXF_MATHS, "ff", "txf_log2", .one = log2},
    {"pow", "base, exponent", TXF_MATHS, "fff", "txf_pow", .two = pow},
    {"FLOAT", "x", TXF_CONVERTS, .signature = "fa"},
    {"INT", "x", TXF_CONVERTS, .signature = "ia"},
    {"random", "cell, seed", TXF_RANDOM, "fcf", .emitted = "txf_random"},
    {"load", "cell, FIELD, channel, dx, dy, dz", TXF_LOAD, .signature = "fcFiiii"},
    {"load_at", "FIELD, channel, x, y, z", TXF_LOAD_AT, .signature = "fFiiii"},
    {"store", "cell, channel, value", TXF_STORE, .signature = "vcif"},
    {"cells_x", "FIELD", TXF_FIELD_SIZE, .signature = "iF"},
    {"cells_y", "FIELD", TXF_FIELD_SIZE, .signature = "iF"},
    {"cells_z", "FIELD", TXF_FIELD_SIZE, .signature = "iF"},
    {0},
};
