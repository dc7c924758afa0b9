#include "core/device/bricks.h"

static txf_bricks divide(txf_box box, const int size[3]) {
    txf_bricks bricks = {.box = box};
    for (int axis = 0; axis < 3; axis++) {
        bricks.size[axis] = size[axis];
        bricks.count[axis] = txf_divide_up(txf_box_size(box, axis), size[axis]);
    }
    return bricks;
}

static txf_bricks for_gather(txf_box box, const int preferred[3], const int march[3]) {
    const int sides[3] = {txf_box_size(box, 0), txf_box_size(box, 1), txf_box_size(box, 2)};
    int size[3] = {1, 1, 1}, threads = 1;
    for (int axis = 0; axis < 3; axis++)
        for (; size[axis] < txf_min(preferred[axis], sides[axis]); threads *= 2) size[axis] *= 2;
    for (int axis = 0; axis < 3; axis++)
        for (; threads < TXF_BRICK_THREADS && (size[axis] < sides[axis] || axis == 2); threads *= 2)
            size[axis] *= 2;
    for (int axis = 0; axis < 3; axis++) size[axis] *= march[axis];
    return divide(box, size);
}

// A column reads two more slices than it writes, which favours long ones. But too few columns balance the
// load badly, and long ones drift out of step, so the cache no longer holds the cells that they share.
static txf_bricks for_tiles(txf_box box, const int tile[3]) {
    int slices = txf_box_size(box, 2), columns = txf_max(txf_divide_up(slices, tile[2]), 1);
    return divide(box, (int[]){tile[0] - 2, tile[1] - 2, txf_max(txf_divide_up(slices, columns), 1)});
}

txf_bricks txf_bricks_for(const txf_kernel *kernel, txf_box box) {
    return kernel->tile ? for_tiles(box, kernel->shape) : for_gather(box, kernel->shape, kernel->march);
}
