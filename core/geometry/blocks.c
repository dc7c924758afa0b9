#include "core/geometry/blocks.h"

#include "core/base/hash.h"

static bool build_block(const txf_blocks *blocks, const double corner[2], uint64_t *random,
                        txf_geometry *geometry, txf_pool *pool, txf_error *error) {
    double cuts[2][3]; // the edges of the lots, along x and y
    for (int axis = 0; axis < 2; axis++) {
        cuts[axis][0] = corner[axis];
        cuts[axis][1] = corner[axis] + blocks->block * (0.35 + 0.3 * txf_random(random));
        cuts[axis][2] = corner[axis] + blocks->block;
    }
    for (int lot = 0; lot < 4; lot++) {
        const double *x = &cuts[0][lot % 2], *y = &cuts[1][lot / 2];
        double rank = txf_random(random); // cubed, so that most buildings are low and a few are towers
        double height = blocks->lowest + (blocks->tallest - blocks->lowest) * rank * rank * rank;
        if (!txf_geometry_add_block(
                geometry, pool, (double[]){x[0], y[0], x[1], y[0], x[1], y[1], x[0], y[1]}, 0, height, error))
            return false;
        geometry->buildings++;
    }
    return true;
}

bool txf_blocks_build(const txf_blocks *blocks, txf_geometry *geometry, txf_pool *pool, txf_error *error) {
    uint64_t random = blocks->seed;
    txf_box grid = txf_box_of_size(blocks->count[0], blocks->count[1], 1);
    TXF_EACH_CELL(block, grid) {
        double corner[2];
        for (int axis = 0; axis < 2; axis++)
            corner[axis] = blocks->centre[axis] +
                           (block[axis] - 0.5 * blocks->count[axis]) * (blocks->block + blocks->street) +
                           0.5 * blocks->street;
        if (!build_block(blocks, corner, &random, geometry, pool, error)) return false;
    }
    return true;
}
