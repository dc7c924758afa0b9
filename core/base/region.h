// A region: a few boxes of cells that do not overlap.
#pragma once

#include "core/base/box.h"

enum { TXF_MAX_BOXES = 6 };

typedef struct txf_region {
    int count;
    txf_box boxes[TXF_MAX_BOXES];
} txf_region;

static inline txf_region txf_region_of(txf_box box) { return (txf_region){1, {box}}; }

// Clips a region to a box, and drops the boxes that become empty.
static inline txf_region txf_region_within(txf_region region, txf_box box) {
    txf_region part = {0};
    for (int i = 0; i < region.count; i++) {
        txf_box common = txf_box_intersect(region.boxes[i], box);
        if (txf_box_cells(common)) part.boxes[part.count++] = common;
    }
    return part;
}

// The cells of a box that are not in `hole`: whole slices first, then whole rows.
static inline txf_region txf_region_around(txf_box box, txf_box hole) {
    hole = txf_box_intersect(box, hole);
    if (!txf_box_cells(hole)) return txf_region_of(box);
    txf_region region = {0};
    for (int axis = 2; axis >= 0; axis--) {
        if (box.lo[axis] < hole.lo[axis])
            region.boxes[region.count++] = txf_box_slab(box, axis, box.lo[axis], hole.lo[axis]);
        if (hole.hi[axis] < box.hi[axis])
            region.boxes[region.count++] = txf_box_slab(box, axis, hole.hi[axis], box.hi[axis]);
        box = txf_box_slab(box, axis, hole.lo[axis], hole.hi[axis]);
    }
    return region;
}

// The cells of `within` that share a face with a box.
static inline txf_region txf_region_touching(txf_box box, txf_box within) {
    txf_region region = {0};
    for (; txf_box_cells(box) && region.count < TXF_MAX_BOXES; region.count++)
        region.boxes[region.count] = txf_box_beyond(box, region.count / 2, region.count % 2, 1);
    return txf_region_within(region, within);
}
