#include "core/parallel/box_copy.h"

#include <stdlib.h>

#include "core/kernels/common/host.h"

enum { SENT, RECEIVED, KEPT, LISTS };

struct txf_box_copy {
    const txf_communicator *ranks;
    txf_field **from, **to;
    txf_pass *local;
    txf_box *boxes[LISTS]; // in the order of the other ranks, and in the same order at both ends
    int box_count[LISTS];
    size_t *counts[2]; // of floats, for each rank
    float *values[2];
};

static void add_box(txf_box_copy *copy, int list, int rank, txf_box box, txf_pool *pool, txf_error *error) {
    txf_box *boxes = txf_pool_grow(pool, copy->boxes[list], copy->box_count[list], sizeof box, error);
    if (!boxes) return;
    copy->boxes[list] = boxes;
    boxes[copy->box_count[list]++] = box;
    if (list != KEPT)
        copy->counts[list][rank] += txf_box_cells(box) * (size_t)txf_field_layout(*copy->to)->channels;
}

// Lists what this rank sends to another, or receives from it.
static void plan(txf_box_copy *copy, int list, int rank, const txf_domain *domain, const txf_region *offered,
                 const txf_region *wanted, txf_pool *pool, txf_error *error) {
    txf_box images = txf_box_of_size(1, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        if (domain->periodic[axis]) images = txf_box_slab(images, axis, -1, 2);
    TXF_EACH_CELL(image, images) {
        const int *n = domain->box.hi, shift[] = {image[0] * n[0], image[1] * n[1], image[2] * n[2]},
                  back[] = {-shift[0], -shift[1], -shift[2]};
        bool is_kept = rank == copy->ranks->rank && !image[0] && !image[1] && !image[2];
        for (int i = 0; i < wanted->count && !(is_kept && list == RECEIVED); i++) {
            txf_region part = txf_region_within(*offered, txf_box_from(wanted->boxes[i], shift));
            for (const txf_box *box = part.boxes; box < part.boxes + part.count; box++)
                add_box(copy, is_kept ? KEPT : list, rank, list == SENT ? *box : txf_box_from(*box, back),
                        pool, error);
        }
    }
}

txf_box_copy *txf_box_copy_create(const txf_communicator *ranks, txf_registry *registry,
                                  const txf_domain *domain, txf_copy_end offered, txf_copy_end wanted,
                                  txf_error *error) {
    const txf_region own[] = {offered.cells, wanted.cells};
    txf_region(*all)[2] = txf_ranks_all_gather(ranks, own, sizeof own, error);
    txf_pool *pool = &registry->pool;
    txf_box_copy *copy = all ? txf_pool_allocate(pool, 1, sizeof *copy, error) : NULL;
    if (copy) *copy = (txf_box_copy){ranks, .from = offered.slot, .to = wanted.slot};
    for (int list = SENT; copy && list <= RECEIVED; list++) {
        size_t total = 0, *counts = copy->counts[list] =
                              txf_pool_allocate(pool, (size_t)ranks->size, sizeof *counts, error);
        for (int rank = 0; counts && rank < ranks->size; total += counts[rank++])
            plan(copy, list, rank, domain, list == SENT ? &own[0] : &all[rank][0],
                 list == SENT ? &all[rank][1] : &own[1], pool, error);
        copy->values[list] = txf_pool_allocate(pool, total, sizeof(float), error);
    }
    free(all);
    txf_pass_options local = {{"copy", .parameter_bytes = sizeof(Factor)}, {offered.slot}, wanted.slot};
    if (copy && copy->box_count[KEPT]) copy->local = txf_pass_create(registry, local, error);
    return error->status ? NULL : copy;
}

bool txf_box_copy_run(const txf_box_copy *copy, txf_error *error) {
    if (!copy) return error->status == TXF_OK;
    size_t channels = (size_t)txf_field_layout(*copy->to)->channels;
    float *next = copy->values[SENT];
    for (int i = 0; i < copy->box_count[SENT] && !error->status;
         next += channels * txf_box_cells(copy->boxes[SENT][i++]))
        txf_field_read(*copy->from, copy->boxes[SENT][i], next, error);
    for (int i = 0; i < copy->box_count[KEPT]; i++)
        txf_pass_run(copy->local, copy->boxes[KEPT][i], &(Factor){1}, error);
    next = copy->values[RECEIVED];
    copy->ranks->all_to_all(copy->ranks, copy->values[SENT], next, (const size_t *const *)copy->counts,
                            error);
    for (int i = 0; i < copy->box_count[RECEIVED] && !error->status;
         next += channels * txf_box_cells(copy->boxes[RECEIVED][i++]))
        txf_field_write(*copy->to, copy->boxes[RECEIVED][i], next, error);
    return error->status == TXF_OK;
}
