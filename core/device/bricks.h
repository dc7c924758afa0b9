// How compute shaders and CUDA cut a box into bricks, each the work of one group of threads.
#pragma once

#include "core/base/box.h"

enum {
    TXF_BRICK_THREADS = 256, // of a gather kernel, one a cell
    TXF_TILE_LANES = 32,     // a tile's threads along x: one warp
};

typedef struct txf_bricks {
    txf_box box;
    int size[3], count[3];
} txf_bricks;

// Bricks whose sides are powers of two, flat where the box is flat.
txf_bricks txf_bricks_for_gather(txf_box box);

// Columns for tiles of TXF_TILE_LANES x rows threads, whose outer ring computes no cell.
txf_bricks txf_bricks_for_tiles(txf_box box, int rows);
