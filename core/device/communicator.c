#include "core/device/communicator.h"

#include <stdlib.h>
#include <string.h>

static txf_box whole(const txf_communicator *self, const txf_domain *domain) { return domain->box; }

static bool agree(const txf_communicator *self, txf_error *error) { return error->status == TXF_OK; }

static bool reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error) {
    return agree(self, error); // one rank's values are the result
}

const txf_communicator txf_single_rank = {
    .size = 1, .blocks = {1, 1, 1}, .block = whole, .agree = agree, .reduce = reduce};

void *txf_ranks_gather(const txf_communicator *ranks, const void *record, size_t size, txf_error *error) {
    char *records = txf_allocate((size_t)ranks->size, size, error);
    if (!records) return NULL;
    memcpy(records + (size_t)ranks->rank * size, record, size); // the others add zeros to it
    if (ranks->reduce(ranks, TXF_INTEGER_SUM, records, (size_t)ranks->size * size / sizeof(uint64_t), error))
        return records;
    free(records);
    return NULL;
}
