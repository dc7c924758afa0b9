// What a user's kernel needs in CUDA, besides the prelude.
#include "core/kernels/user/c_functions.h"

#define NOT_A_NUMBER __int_as_float(0x7fc00000)
#define TXF_ABANDON(cell)
#define TXF_UNROLL _Pragma("unroll 16") // so that many loads are in flight
