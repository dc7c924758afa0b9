// A static, packed R-tree: finds the items whose bounds intersect a given box.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

// Start from {0}, which is an empty tree.
typedef struct txf_rtree {
    struct txf_rtree_node *nodes; // the items, and then each level above them
    int count;                    // of the items
} txf_rtree;

// The bounds of each item lie `stride` bytes after those of the one before.
bool txf_rtree_build(txf_rtree *tree, const txf_bounds *first, size_t stride, int count, txf_error *error);
void txf_rtree_free(txf_rtree *tree);

// Visits each item whose bounds overlap or touch these, until `visit` returns true. Returns whether it did.
bool txf_rtree_search(const txf_rtree *tree, const txf_bounds *bounds, bool (*visit)(void *context, int item),
                      void *context);
