// What the host shares with the kernels: their parameters, and the formulas that read and make a state.
#pragma once

#include "core/cpu/language.h"

#include "core/kernels/lattice.h"
#include "core/kernels/parameters.h"
#include "core/kernels/spread.h"
