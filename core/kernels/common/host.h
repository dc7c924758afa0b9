// What the host shares with the kernels: their parameters, the D3Q19 formulas and the source weights.
#pragma once

#include "core/cpu/language.h"

#include "core/kernels/common/parameters.h"
#include "core/kernels/lbm/d3q19.h"
#include "core/kernels/scalar/source_weights.h"

// On the host these keep their meaning in C.
#undef sqrt
#undef abs
#undef floor
