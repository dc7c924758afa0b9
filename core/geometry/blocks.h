// A generated city: a grid of square blocks, each of four buildings with random heights.
#pragma once

#include "core/geometry/geometry.h"

typedef struct txf_blocks {
    uint64_t seed;
    double centre[2];
    int count[2];         // of blocks, eastward and northward
    double block, street; // widths
    double lowest, tallest;
} txf_blocks;

bool txf_blocks_build(const txf_blocks *blocks, txf_geometry *geometry, txf_pool *pool, txf_error *error);
