// How compute shaders and CUDA cut a box into bricks, each the work of one group of threads.
#pragma once

#include "core/device/backend.h"

enum { TXF_BRICK_THREADS = 256 }; // of a gather kernel, one for each cell or march of cells

typedef struct txf_bricks {
    txf_box box;
    int size[3], count[3];
} txf_bricks;

// For a gather, bricks whose sides in threads are powers of two, flat where the box is flat. For a tile,
// columns as wide as the tile less its outer ring, which computes no cell.
txf_bricks txf_bricks_for(const txf_kernel *kernel, txf_box box);
