// Agreements and reductions: how one rank's failure reaches the others, so that none waits for ever.
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "cluster/group.h"
#include "core/base/host.h"

// How long a rank that has failed waits for the others, in seconds. They may be waiting for it instead, in
// an exchange.
static const double PATIENCE = 6;

// Of the ranks that give up, only the lowest should speak. So halfway there, each tells those above it.
static void send_notices(const txf_group *group) {
    for (int rank = group->table.rank + 1; rank < group->table.size; rank++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, rank, TXF_NOTICE_TAG, group->comm, &request);
        MPI_Request_free(&request);
    }
}

static txf_error signed_by(int rank, const txf_error *error) {
    txf_error result = {0};
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    txf_error_set(&result, error->status, "rank %d on %s: %s", rank, host, error->message);
    return rank ? result : *error;
}

static void give_up(const txf_group *group, const txf_error *error) {
    int outranked = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, TXF_NOTICE_TAG, group->comm, &outranked, MPI_STATUS_IGNORE);
    if (outranked) return;
    txf_error cause = signed_by(group->table.rank, error);
    group->on_abort(&cause);
    MPI_Abort(MPI_COMM_WORLD, (int)error->status);
}

static void await(const txf_group *group, MPI_Request *request, const txf_error *error) {
    double began = txf_host_seconds();
    bool may_give_up = error->status && !group->patient, noticed = false;
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;) {
        double waited = txf_host_seconds() - began;
        if (waited > 0.05) usleep(1000); // leave the core to the ranks that are busy
        if (!may_give_up || waited < PATIENCE / 2) continue;
        if (!noticed) send_notices(group);
        noticed = true;
        if (waited > PATIENCE) give_up(group, error);
    }
}

bool txf_group_agree(const txf_communicator *self, txf_error *error) {
    txf_group *group = txf_group_of(self);
    if (group->cause.status) return txf_fail(error, group->cause.status, "%s", group->cause.message);

    int first_failed = error->status ? self->rank : self->size;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, group->comm, &request);
    await(group, &request, error);
    if (first_failed == self->size) return true;

    group->cause = signed_by(first_failed, error);
    MPI_Bcast(&group->cause, sizeof group->cause, MPI_BYTE, first_failed, group->comm);
    *error = group->cause;
    if (group->world) group->world->patient = true;
    return false;
}

bool txf_group_reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                      txf_error *error) {
    const size_t at_once = 1 << 24; // MPI counts in ints
    if (!txf_group_agree(self, error)) return false;
    for (size_t done = 0; done < count; done += at_once)
        MPI_Allreduce(MPI_IN_PLACE, (uint64_t *)values + done,
                      (int)(count - done < at_once ? count - done : at_once),
                      how == TXF_INTEGER_SUM ? MPI_UINT64_T : MPI_DOUBLE,
                      how == TXF_MAXIMUM ? MPI_MAX : MPI_SUM, txf_group_of(self)->comm);
    return true;
}

static bool fits_a_count(size_t size, txf_error *error) {
    return size <= INT_MAX || txf_fail(error, TXF_FAILED, "%zu bytes are too many for one message", size);
}

bool txf_group_broadcast(const txf_communicator *self, void *bytes, size_t size, txf_error *error) {
    fits_a_count(size, error);
    return txf_group_agree(self, error) &&
           MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, txf_group_of(self)->comm) == MPI_SUCCESS;
}

bool txf_group_gather(const txf_communicator *self, const void *part, size_t size, void *all,
                      const size_t *sizes, txf_error *error) {
    int *counts = txf_allocate(2 * (size_t)self->size, sizeof *counts, error),
        *starts = counts ? counts + self->size : NULL;
    size_t total = 0;
    for (int rank = 0; self->rank == 0 && counts && !error->status && rank < self->size; rank++) {
        counts[rank] = (int)sizes[rank];
        starts[rank] = (int)total;
        fits_a_count(total += sizes[rank], error);
    }
    if (txf_group_agree(self, error))
        MPI_Gatherv(part, (int)size, MPI_BYTE, all, counts, starts, MPI_BYTE, 0, txf_group_of(self)->comm);
    free(counts);
    return error->status == TXF_OK;
}
