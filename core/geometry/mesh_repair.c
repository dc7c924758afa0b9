
#include "core/geometry/mesh_repair.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/sets.h"
#include "core/geometry/holes.h"

typedef struct keyed {
    uint64_t key;
    uint32_t item;
} keyed;

static int by_key(const void *a, const void *b) {
    const keyed *first = a, *second = b;
    if (first->key != second->key) return first->key > second->key ? 1 : -1;
    return (first->item > second->item) - (first->item < second->item);
}

static uint64_t pair(uint32_t a, uint32_t b) { return (uint64_t)a << 32 | b; }

// Vertices are one if they fall in the same cube, of about a millionth of the mesh's size.
static void find_twins(const txf_mesh *mesh, keyed *list, uint32_t *twins) {
    txf_bounds bounds = txf_mesh_bounds(mesh);
    double cubes = 1 << 20, scale = cubes / fmax(txf_bounds_diagonal(&bounds), 1e-30);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        list[i] = (keyed){.item = i};
        for (int axis = 0; axis < 3; axis++)
            list[i].key =
                list[i].key << 21 |
                (uint64_t)fmin(fmax(round((mesh->vertices[i][axis] - bounds.lo[axis]) * scale), 0), cubes);
    }
    qsort(list, mesh->vertex_count, sizeof *list, by_key);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        twins[list[i].item] = i && list[i].key == list[i - 1].key ? twins[list[i - 1].item] : list[i].item;
}

// Which way a triangle faces never matters, so its corners are put in rising order.
static void weld(txf_mesh *mesh, keyed *list, const uint32_t *twins) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t a = twins[mesh->triangles[i][0]], b = twins[mesh->triangles[i][1]],
                 c = twins[mesh->triangles[i][2]];
        uint32_t least = a < b && a < c ? a : b < c ? b : c, most = a > b && a > c ? a : b > c ? b : c;
        if (a != b && b != c && c != a) list[count++] = (keyed){pair(least, a ^ b ^ c ^ least ^ most), most};
    }
    qsort(list, count, sizeof *list, by_key);
    mesh->triangle_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!i || by_key(&list[i], &list[i - 1]) != 0)
            memcpy(mesh->triangles[mesh->triangle_count++],
                   (uint32_t[]){(uint32_t)(list[i].key >> 32), (uint32_t)list[i].key, list[i].item},
                   sizeof *mesh->triangles);
}

// Lists the edges that only one triangle has, and returns their number.
static size_t find_free_edges(const txf_mesh *mesh, keyed *list) {
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int side = 0; side < 3; side++)
            list[count++] =
                (keyed){.key = pair(mesh->triangles[i][side / 2], mesh->triangles[i][(side + 3) / 2])};
    qsort(list, count, sizeof *list, by_key);
    for (size_t i = 0, end; i < count; i = end) {
        for (end = i + 1; end < count && list[end].key == list[i].key;) end++;
        if (end == i + 1) list[kept++] = list[i];
    }
    return kept;
}

static void part_all(uint32_t *parents, size_t count) {
    for (uint32_t i = 0; i < count; i++) parents[i] = i;
}

// Keys each edge by its boundary loop and its first vertex, with the second as its item, and sorts them.
static void group_by_rim(const txf_mesh *mesh, keyed *edges, size_t count, uint32_t *parents) {
    part_all(parents, mesh->vertex_count);
    for (size_t i = 0; i < count; i++)
        txf_sets_join(parents, (uint32_t)(edges[i].key >> 32), (uint32_t)edges[i].key);
    for (size_t i = 0; i < count; i++) {
        uint32_t from = (uint32_t)(edges[i].key >> 32), to = (uint32_t)edges[i].key;
        edges[i] = (keyed){pair(txf_set_root(parents, from), from), to};
    }
    qsort(edges, count, sizeof *edges, by_key);
}

// A piece is all that hangs together. Its bounds go to the place of its root.
static void find_pieces(const txf_mesh *mesh, uint32_t *parents, txf_bounds *pieces) {
    part_all(parents, mesh->vertex_count);
    for (size_t i = 0; i < 2 * mesh->triangle_count; i++)
        txf_sets_join(parents, mesh->triangles[i / 2][2], mesh->triangles[i / 2][i % 2]);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        pieces[txf_set_root(parents, mesh->triangles[i][0])] = TXF_NO_BOUNDS;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t vertex = mesh->triangles[i / 3][i % 3];
        txf_bounds_add(&pieces[txf_set_root(parents, vertex)], mesh->vertices[vertex]);
    }
}

static bool patch(txf_mesh *mesh, keyed *edges, size_t count, uint32_t *parents, txf_pool *pool,
                  txf_error *error) {
    txf_bounds *pieces = txf_allocate(mesh->vertex_count, sizeof *pieces, error);
    const double **ends = txf_allocate(2 * count, sizeof *ends, error);
    if (pieces && ends) {
        group_by_rim(mesh, edges, count, parents);
        find_pieces(mesh, parents, pieces);
    }
    for (size_t i = 0; pieces && ends && i < count && !error->status;) {
        uint32_t first = (uint32_t)(edges[i].key >> 32);
        txf_hole loop = {.ends = ends, .piece = pieces[txf_set_root(parents, first)]};
        for (; i < count && edges[i].key >> 32 == first; i++) {
            ends[loop.count++] = mesh->vertices[(uint32_t)edges[i].key];
            ends[loop.count++] = mesh->vertices[edges[i].item];
        }
        txf_hole_patch(&loop, mesh, pool, error);
    }
    free((void *)ends);
    free(pieces);
    return error->status == TXF_OK;
}

bool txf_mesh_repair(txf_mesh *mesh, txf_pool *pool, txf_error *error) {
    keyed *list = txf_allocate(mesh->vertex_count + 3 * mesh->triangle_count, sizeof *list, error);
    uint32_t *numbers = txf_allocate(mesh->vertex_count, sizeof *numbers, error);
    if (list && numbers) {
        find_twins(mesh, list, numbers);
        weld(mesh, list, numbers);
        size_t count = find_free_edges(mesh, list);
        if (count) patch(mesh, list, count, numbers, pool, error);
    }
    free(numbers);
    free(list);
    return error->status == TXF_OK;
}
