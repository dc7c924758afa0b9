// The functions of user kernels, by their GLSL names, overloaded for ints and floats.
#pragma once

#include "core/kernels/common/c_functions.h"

FN int txf_min(int a, int b) { return a < b ? a : b; }
FN int txf_max(int a, int b) { return a > b ? a : b; }

#define min(a, b) _Generic((a) + (b), int : txf_min, default : min)(a, b)
#define max(a, b) _Generic((a) + (b), int : txf_max, default : max)(a, b)
#undef abs
#define abs(x) _Generic((x), int : __builtin_abs, default : __builtin_fabsf)(x)
#define NOT_A_NUMBER NAN
