// What a user's kernel needs on the CPU, besides the prelude.
#pragma once

#include "core/kernels/user/c_functions.h"

#define NOT_A_NUMBER NAN
#define TXF_ABANDON(cell) (*cell.call->abandoned = 1)
#define TXF_UNROLL
