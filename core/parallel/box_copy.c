#include "core/parallel/box_copy.h"

#include <stdlib.h>

#include "core/kernels/common/host.h"

enum { KEPT = 2, LISTS };

struct txf_box_copy {
    const txf_communicator *ranks;
    txf_field **slots[2];
    txf_pass *local;
    txf_message *messages[LISTS]; // in the order of the other ranks, and in the same order at both ends
    int count[LISTS];

    txf_exchange *exchange; // of a frequent copy; another has the host buffers below
    size_t *floats[2];      // how many, for each rank
    float *values[2];
};

// ---- Creation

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
        int k = is_kept ? KEPT : list;
        for (int i = 0; i < wanted->count && !(is_kept && list == TXF_RECEIVED); i++) {
            txf_region part = txf_region_within(*offered, txf_box_from(wanted->boxes[i], shift));
            for (const txf_box *box = part.boxes; box < part.boxes + part.count; box++) {
                txf_message *grown =
                    txf_pool_grow(pool, copy->messages[k], copy->count[k], sizeof *grown, error);
                if (!grown) return;
                copy->messages[k] = grown;
                grown[copy->count[k]++] =
                    (txf_message){rank, list == TXF_SENT ? *box : txf_box_from(*box, back), ~0U};
            }
        }
    }
}

static size_t floats_in(const txf_box_copy *copy, const txf_message *message) {
    return txf_box_cells(message->cells) * (size_t)txf_field_layout(*copy->slots[TXF_RECEIVED])->channels;
}

static void create_host_buffers(txf_box_copy *copy, txf_pool *pool, txf_error *error) {
    for (int list = TXF_SENT; list <= TXF_RECEIVED; list++) {
        size_t total = 0, *floats = txf_pool_allocate(pool, (size_t)copy->ranks->size, sizeof *floats, error);
        for (int i = 0; floats && i < copy->count[list]; i++) {
            const txf_message *message = &copy->messages[list][i];
            floats[message->rank] += floats_in(copy, message);
            total += floats_in(copy, message);
        }
        copy->floats[list] = floats;
        copy->values[list] = txf_pool_allocate(pool, total, sizeof(float), error);
    }
}

txf_box_copy *txf_box_copy_create(const txf_communicator *ranks, txf_registry *registry,
                                  const txf_domain *domain, txf_copy_end offered, txf_copy_end wanted,
                                  txf_copy_use use, txf_error *error) {
    const txf_region own[] = {offered.cells, wanted.cells};
    txf_region(*all)[2] = txf_ranks_all_gather(ranks, own, sizeof own, error);
    txf_pool *pool = &registry->pool;
    txf_box_copy *copy = all ? txf_pool_allocate(pool, 1, sizeof *copy, error) : NULL;
    if (copy) *copy = (txf_box_copy){ranks, .slots = {offered.slot, wanted.slot}};
    for (int rank = 0; copy && rank < ranks->size; rank++) {
        plan(copy, TXF_SENT, rank, domain, &own[0], &all[rank][1], pool, error);
        plan(copy, TXF_RECEIVED, rank, domain, &all[rank][0], &own[1], pool, error);
    }
    free(all);
    if (!copy || error->status) return NULL;

    const txf_message_list lists[] = {{offered.slot, copy->messages[TXF_SENT], copy->count[TXF_SENT]},
                                      {wanted.slot, copy->messages[TXF_RECEIVED], copy->count[TXF_RECEIVED]}};
    if (use == TXF_FREQUENT_COPY)
        copy->exchange = ranks->exchange_create(ranks, registry, lists, error);
    else
        create_host_buffers(copy, pool, error);
    txf_pass_options local = {{"copy", .parameter_bytes = sizeof(Factor)}, {offered.slot}, wanted.slot};
    if (copy->count[KEPT]) copy->local = txf_pass_create(registry, local, error);
    return error->status ? NULL : copy;
}

// ---- Copying

static bool copy_kept(const txf_box_copy *copy, txf_error *error) {
    for (int i = 0; i < copy->count[KEPT]; i++)
        txf_pass_run(copy->local, copy->messages[KEPT][i].cells, &(Factor){1}, error);
    return error->status == TXF_OK;
}

static bool copy_through_hosts(const txf_box_copy *copy, txf_error *error) {
    float *next = copy->values[TXF_SENT];
    for (int i = 0; i < copy->count[TXF_SENT] && !error->status; i++) {
        txf_field_read(*copy->slots[TXF_SENT], copy->messages[TXF_SENT][i].cells, next, error);
        next += floats_in(copy, &copy->messages[TXF_SENT][i]);
    }
    copy_kept(copy, error);
    next = copy->values[TXF_RECEIVED];
    copy->ranks->all_to_all(copy->ranks, copy->values[TXF_SENT], next, (const size_t *const *)copy->floats,
                            error);
    for (int i = 0; i < copy->count[TXF_RECEIVED] && !error->status; i++) {
        txf_field_write(*copy->slots[TXF_RECEIVED], copy->messages[TXF_RECEIVED][i].cells, next, error);
        next += floats_in(copy, &copy->messages[TXF_RECEIVED][i]);
    }
    return error->status == TXF_OK;
}

bool txf_box_copy_run(const txf_box_copy *copy, txf_error *error) {
    if (!copy) return error->status == TXF_OK;
    if (!copy->exchange) return copy_through_hosts(copy, error);
    return !error->status && copy->ranks->exchange_post(copy->exchange, error) && copy_kept(copy, error) &&
           copy->ranks->exchange_wait(copy->exchange, error);
}
