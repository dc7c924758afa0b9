#include "core/device/bricks.h"

static txf_bricks cut(txf_box box, const int size[3]) {
    txf_bricks bricks = {.box = box};
    for (int axis = 0; axis < 3; axis++) {
        bricks.size[axis] = size[axis];
        bricks.count[axis] = txf_divide_up(txf_box_size(box, axis), size[axis]);
    }
    return bricks;
}

txf_bricks txf_bricks_for_gather(txf_box box) {
    // Long in x for whole cache lines; then thick, so that neighbours share what they load.
    static const int preferred[3] = {32, 4, 2};
    int size[3] = {1, 1, 1}, threads = 1;
    for (int axis = 0; axis < 3; axis++)
        for (; size[axis] < txf_min(preferred[axis], txf_box_size(box, axis)); threads *= 2) size[axis] *= 2;
    for (int axis = 0; axis < 3; axis++)
        for (; threads < TXF_BRICK_THREADS && (size[axis] < txf_box_size(box, axis) || axis == 2);
             threads *= 2)
            size[axis] *= 2;
    return cut(box, size);
}

txf_bricks txf_bricks_for_tiles(txf_box box, int rows) {
    // A column reads two slices more than it writes, but long columns are too few to keep a GPU evenly busy.
    enum { LONGEST = 43 };
    int slices = txf_box_size(box, 2), columns = txf_max(txf_divide_up(slices, LONGEST), 1);
    return cut(box, (int[]){TXF_TILE_LANES - 2, rows - 2, txf_max(txf_divide_up(slices, columns), 1)});
}
