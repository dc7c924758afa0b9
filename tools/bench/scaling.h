// `bench --scaling`: what the exchange costs, and how the speed grows with the ranks.
#pragma once

#include "core/simulation/placement.h"

// The side of each GPU's cube in the scale-up test of Fan et al.
enum { TXF_PAPER_BLOCK = 80 };

// `size` is the side of the lattice that stays fixed, and `block` that of each rank's cube as the lattice
// grows.
bool txf_bench_scaling(txf_placement *placement, int size, int block, txf_error *error);
