// Boxes of cells. Coordinates are those of the whole domain or nested level, whichever rank holds the cells.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The cells with lo <= position < hi on every axis. An array over a box runs fastest in x, then y.
typedef struct txf_box {
    int lo[3], hi[3];
} txf_box;

static inline int txf_min(int a, int b) { return a < b ? a : b; }
static inline int txf_max(int a, int b) { return a > b ? a : b; }
static inline int txf_divide_up(int a, int b) { return (a + b - 1) / b; }

static inline txf_box txf_box_of_size(int x, int y, int z) { return (txf_box){.hi = {x, y, z}}; }

static inline int txf_box_size(txf_box box, int axis) { return txf_max(box.hi[axis] - box.lo[axis], 0); }

static inline size_t txf_box_cells(txf_box box) {
    return (size_t)txf_box_size(box, 0) * (size_t)txf_box_size(box, 1) * (size_t)txf_box_size(box, 2);
}

static inline txf_box txf_box_grow(txf_box box, int cells) {
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] -= cells;
        box.hi[axis] += cells;
    }
    return box;
}

static inline txf_box txf_box_intersect(txf_box a, txf_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.lo[axis] = txf_max(a.lo[axis], b.lo[axis]);
        a.hi[axis] = txf_min(a.hi[axis], b.hi[axis]);
    }
    return a;
}

// The bounding box of both. An empty box is ignored.
static inline txf_box txf_box_union(txf_box a, txf_box b) {
    if (!txf_box_cells(a)) return b;
    for (int axis = 0; axis < 3 && txf_box_cells(b); axis++) {
        a.lo[axis] = txf_min(a.lo[axis], b.lo[axis]);
        a.hi[axis] = txf_max(a.hi[axis], b.hi[axis]);
    }
    return a;
}

static inline txf_box txf_box_of_cell(const int cell[3]) {
    return (txf_box){{cell[0], cell[1], cell[2]}, {cell[0] + 1, cell[1] + 1, cell[2] + 1}};
}

// The box in coordinates relative to `corner`.
static inline txf_box txf_box_from(txf_box box, const int corner[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box.lo[axis] -= corner[axis];
        box.hi[axis] -= corner[axis];
    }
    return box;
}

// The box with another range on one axis.
static inline txf_box txf_box_slab(txf_box box, int axis, int lo, int hi) {
    box.lo[axis] = lo;
    box.hi[axis] = hi;
    return box;
}

// The cells whose coordinates are multiples of the stride, divided by it. Coordinates must be >= 0.
static inline txf_box txf_box_subsample(txf_box box, int stride) {
    for (int i = 0; i < 3; i++)
        box = txf_box_slab(box, i, txf_divide_up(box.lo[i], stride), txf_divide_up(box.hi[i], stride));
    return box;
}

// Its columns, as cells at z = 0.
static inline txf_box txf_box_footprint(txf_box box) { return txf_box_slab(box, 2, 0, 1); }

// The layer of that depth which touches the box from outside, on its low (0) or high (1) side.
static inline txf_box txf_box_beyond(txf_box box, int axis, int side, int depth) {
    int lo = side ? box.hi[axis] : box.lo[axis] - depth;
    return txf_box_slab(box, axis, lo, lo + depth);
}

static inline bool txf_box_holds(txf_box box, const int cell[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < box.lo[axis] || cell[axis] >= box.hi[axis]) return false;
    return true;
}

static inline size_t txf_box_index(txf_box box, const int cell[3]) {
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = index * (size_t)txf_box_size(box, axis) + (size_t)(cell[axis] - box.lo[axis]);
    return index;
}

// Visits a box in array order. The loop declares `int cell[3]` under the name given.
#define TXF_EACH_CELL(cell, box)                                                  \
    for (int cell[3] = {0, 0, (box).lo[2]}; (cell)[2] < (box).hi[2]; (cell)[2]++) \
        for ((cell)[1] = (box).lo[1]; (cell)[1] < (box).hi[1]; (cell)[1]++)       \
            for ((cell)[0] = (box).lo[0]; (cell)[0] < (box).hi[0]; (cell)[0]++)

// The next slab of a box, from slice z up: the unit in which fields move between host and device.
static inline txf_box txf_slab_from(txf_box box, int z) {
    enum { CELLS = 1 << 18 }; // enough to hide the cost of a transfer, and few enough to stay in the cache
    size_t slice = txf_box_cells(txf_box_slab(box, 2, 0, 1));
    int slices = slice ? txf_max((int)(CELLS / slice), 1) : 1;
    return txf_box_slab(box, 2, z, txf_min(z + slices, box.hi[2]));
}

#define TXF_EACH_SLAB(slab, box)                                              \
    for (txf_box slab = txf_slab_from(box, (box).lo[2]); txf_box_cells(slab); \
         (slab) = txf_slab_from(box, (slab).hi[2]))
