// `bench --scaling`: the cost of the halo exchange, and weak and strong scaling.
#pragma once

#include "core/simulation/placement.h"

// The side of each GPU's cube in the scale-up test of Fan et al.
enum { TXF_WEAK_SCALING_SIDE = 80 };

// `size` is the lattice's side for strong scaling, and `block` each rank's side for weak scaling.
bool txf_bench_scaling(txf_placement *placement, int size, int block, txf_error *error);
