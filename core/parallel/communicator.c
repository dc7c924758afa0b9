#include "core/parallel/communicator.h"

#include <stdlib.h>
#include <string.h>

const char *const txf_exchange_path_names[] = {"device", "shared", "mpi", "cuda-mpi", NULL};

static txf_box domain_box(const txf_communicator *self, const txf_domain *domain) { return domain->box; }

static bool agree(const txf_communicator *self, txf_error *error) { return error->status == TXF_OK; }

static bool reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error) {
    return agree(self, error); // one rank's values are the result
}

static bool broadcast(const txf_communicator *self, void *bytes, size_t size, txf_error *error) {
    return agree(self, error);
}

static bool gather(const txf_communicator *self, const void *part, size_t size, void *all,
                   const size_t *sizes, txf_error *error) {
    if (!error->status && size) memcpy(all, part, size);
    return agree(self, error);
}

const txf_communicator txf_single_rank = {.size = 1,
                                          .blocks = {1, 1, 1},
                                          .block = domain_box,
                                          .agree = agree,
                                          .reduce = reduce,
                                          .broadcast = broadcast,
                                          .gather = gather};

void *txf_ranks_all_gather(const txf_communicator *ranks, const void *record, size_t size, txf_error *error) {
    size_t count = (size_t)ranks->size, *sizes = txf_allocate(count, sizeof *sizes, error);
    void *records = txf_allocate(count, size, error);
    for (size_t i = 0; sizes && i < count; i++) sizes[i] = size;
    bool ok = ranks->gather(ranks, record, size, records, sizes, error) &&
              ranks->broadcast(ranks, records, count * size, error);
    free(sizes);
    if (ok) return records;
    free(records);
    return NULL;
}

// Copies a box's values into an array over `whole`. Returns the end of the values.
static const char *copy_rows(txf_box box, const char *values, size_t cell_size, txf_box whole, char *all) {
    size_t row = (size_t)txf_box_size(box, 0) * cell_size;
    txf_box starts = txf_box_slab(box, 0, box.lo[0], box.lo[0] + (row > 0));
    TXF_EACH_CELL(start, starts) {
        memcpy(all + txf_box_index(whole, start) * cell_size, values, row);
        values += row;
    }
    return values;
}

bool txf_ranks_gather_boxes(const txf_communicator *ranks, txf_box own, const void *values, size_t cell_size,
                            txf_box whole, void *all, txf_error *error) {
    txf_box *boxes = txf_ranks_all_gather(ranks, &own, sizeof own, error);
    if (!boxes) return false;
    bool is_root = ranks->rank == 0; // whose own part is copied, not sent
    size_t *sizes = txf_allocate((size_t)ranks->size, sizeof *sizes, error), total = 0;
    for (int rank = 1; sizes && rank < ranks->size; rank++)
        total += sizes[rank] = txf_box_cells(boxes[rank]) * cell_size;
    char *parts = is_root ? txf_allocate(total, 1, error) : NULL;
    size_t size = is_root ? 0 : txf_box_cells(own) * cell_size;
    if (ranks->gather(ranks, values, size, parts, sizes, error) && parts) {
        copy_rows(own, values, cell_size, whole, all);
        const char *next = parts;
        for (int rank = 1; rank < ranks->size; rank++)
            next = copy_rows(boxes[rank], next, cell_size, whole, all);
    }
    free(parts);
    free(sizes);
    free(boxes);
    return error->status == TXF_OK;
}

bool txf_ranks_check_same(const txf_communicator *ranks, uint64_t hash, const char *what, txf_error *error) {
    uint64_t first = hash;
    if (ranks->broadcast(ranks, &first, sizeof first, error) && first != hash)
        txf_error_set(
            error, TXF_BAD_INPUT,
            "the ranks were given different %s; only --backend and --device may differ between them", what);
    return ranks->agree(ranks, error);
}

bool txf_team_free(const txf_communicator *team, txf_error *error) {
    return team && team->disband ? team->disband(team, error) : error->status == TXF_OK;
}
