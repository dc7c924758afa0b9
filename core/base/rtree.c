#include "core/base/rtree.h"

#include <stdint.h>
#include <stdlib.h>

#include "core/base/box.h"

enum { FANOUT = 8 };

typedef struct txf_rtree_node {
    txf_bounds bounds;
    uint64_t key;
    int first, count; // its children; or its item, and 0
} node;

// The Morton (Z-order) code of the item's centre in x and y, which keeps neighbours close in the order.
static uint64_t key_of(const txf_bounds *item, const txf_bounds *all) {
    double side = fmax(fmax(txf_bounds_side(all, 0), txf_bounds_side(all, 1)), 1e-30);
    uint64_t key = 0;
    for (int axis = 0; axis < 2; axis++) {
        double t = (txf_bounds_middle(item, axis) - all->lo[axis]) / side;
        uint64_t place = (uint64_t)(0x1p30 * fmin(fmax(t, 0), 1));
        for (int bit = 0; bit <= 30; bit++) key |= (place >> bit & 1) << (2 * bit + axis);
    }
    return key;
}

static int by_key(const void *a, const void *b) {
    const node *first = a, *second = b;
    return first->key == second->key ? first->first - second->first : first->key > second->key ? 1 : -1;
}

static int node_count(int items) {
    return items > 1 ? items + node_count(txf_divide_up(items, FANOUT)) : items;
}

bool txf_rtree_build(txf_rtree *tree, const txf_bounds *first, size_t stride, int count, txf_error *error) {
    node *nodes = txf_allocate((size_t)node_count(count), sizeof *nodes, error);
    if (!nodes) return false;
    *tree = (txf_rtree){nodes, count};
    txf_bounds all = TXF_NO_BOUNDS;
    for (int i = 0; i < count; i++) {
        nodes[i] = (node){*(const txf_bounds *)((const char *)first + (size_t)i * stride), .first = i};
        txf_bounds_join(&all, &nodes[i].bounds);
    }
    for (int i = 0; i < count; i++) nodes[i].key = key_of(&nodes[i].bounds, &all);
    qsort(nodes, (size_t)count, sizeof *nodes, by_key);
    for (int level = 0, end = count, next = count; end - level > 1; level = end, end = next)
        for (int child = level; child < end; child += FANOUT, next++) {
            nodes[next] = (node){TXF_NO_BOUNDS, .first = child, .count = txf_min(FANOUT, end - child)};
            for (int i = 0; i < nodes[next].count; i++)
                txf_bounds_join(&nodes[next].bounds, &nodes[child + i].bounds);
        }
    return true;
}

void txf_rtree_free(txf_rtree *tree) {
    free(tree->nodes);
    *tree = (txf_rtree){0};
}

static bool search(const node *nodes, int index, const txf_bounds *bounds, bool (*visit)(void *, int),
                   void *context) {
    const node *here = &nodes[index];
    if (!txf_bounds_meet(&here->bounds, bounds)) return false;
    for (int i = 0; i < here->count; i++)
        if (search(nodes, here->first + i, bounds, visit, context)) return true;
    return !here->count && visit(context, here->first);
}

bool txf_rtree_search(const txf_rtree *tree, const txf_bounds *bounds, bool (*visit)(void *context, int item),
                      void *context) {
    return tree->count && search(tree->nodes, node_count(tree->count) - 1, bounds, visit, context);
}
