// MPI collectives, with error propagation: one rank's failure reaches the others, so that none deadlocks.
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cluster/group.h"
#include "core/base/host.h"

// Seconds that a failed rank waits for the others, which may be blocked on it in a halo exchange.
static const double TIMEOUT = 6;

// Only the lowest failed rank should report, so halfway to the timeout each notifies the ranks above it.
static void send_notices(const txf_group *group) {
    for (int rank = group->table.rank + 1; rank < group->table.size; rank++) {
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, rank, TXF_NOTICE_TAG, group->comm, &request);
        MPI_Request_free(&request);
    }
}

static txf_error with_rank(int rank, const txf_error *error) {
    txf_error result = {0};
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    txf_error_set(&result, error->status, "rank %d on %s: %s", rank, host, error->message);
    return rank ? result : *error;
}

static void abort_if_lowest(const txf_group *group, const txf_error *error) {
    int lower_failed = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, TXF_NOTICE_TAG, group->comm, &lower_failed, MPI_STATUS_IGNORE);
    if (lower_failed) return;
    txf_error cause = with_rank(group->table.rank, error);
    group->on_abort(&cause);
    MPI_Abort(MPI_COMM_WORLD, (int)error->status);
}

static void await(const txf_group *group, MPI_Request *request, const txf_error *error) {
    double start = txf_host_seconds();
    bool may_abort = error->status && !group->no_timeout, notified = false;
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;) {
        double waited = txf_host_seconds() - start;
        if (waited > 0.05) usleep(1000); // leave the core to the ranks that are busy
        if (!may_abort || waited < TIMEOUT / 2) continue;
        if (!notified) send_notices(group);
        notified = true;
        if (waited > TIMEOUT) abort_if_lowest(group, error);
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

    group->cause = with_rank(first_failed, error);
    MPI_Bcast(&group->cause, sizeof group->cause, MPI_BYTE, first_failed, group->comm);
    *error = group->cause;
    if (group->world) group->world->no_timeout = true;
    return false;
}

bool txf_group_reduce(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                      txf_error *error) {
    const size_t chunk = 1 << 24; // MPI counts in ints
    if (!txf_group_agree(self, error)) return false;
    for (size_t done = 0; done < count; done += chunk)
        MPI_Allreduce(MPI_IN_PLACE, (uint64_t *)values + done,
                      (int)(count - done < chunk ? count - done : chunk),
                      how == TXF_INTEGER_SUM ? MPI_UINT64_T : MPI_DOUBLE,
                      how == TXF_MAXIMUM ? MPI_MAX : MPI_SUM, txf_group_of(self)->comm);
    return true;
}

static bool check_count(size_t size, txf_error *error) {
    return size <= INT_MAX || txf_fail(error, TXF_FAILED, "%zu bytes are too many for one message", size);
}

bool txf_group_broadcast(const txf_communicator *self, void *bytes, size_t size, txf_error *error) {
    check_count(size, error);
    return txf_group_agree(self, error) &&
           MPI_Bcast(bytes, (int)size, MPI_BYTE, 0, txf_group_of(self)->comm) == MPI_SUCCESS;
}

// The ranks' counts as MPI takes them, and then their offsets. The caller frees them.
static int *counts_and_offsets(const txf_communicator *self, const size_t *sizes, txf_error *error) {
    int *counts = txf_allocate(2 * (size_t)self->size, sizeof *counts, error);
    size_t total = 0;
    for (int rank = 0; sizes && counts && !error->status && rank < self->size; rank++) {
        counts[rank] = (int)sizes[rank];
        counts[self->size + rank] = (int)total;
        check_count(total += sizes[rank], error);
    }
    return counts;
}

bool txf_group_gather(const txf_communicator *self, const void *part, size_t size, void *all,
                      const size_t *sizes, txf_error *error) {
    int *counts = counts_and_offsets(self, self->rank == 0 ? sizes : NULL, error);
    if (txf_group_agree(self, error) && counts)
        MPI_Gatherv(part, (int)size, MPI_BYTE, all, counts, counts + self->size, MPI_BYTE, 0,
                    txf_group_of(self)->comm);
    free(counts);
    return error->status == TXF_OK;
}

bool txf_group_all_to_all(const txf_communicator *self, const float *sent, float *received,
                          const size_t *const counts[2], txf_error *error) {
    int *out = counts_and_offsets(self, counts[0], error), *in = counts_and_offsets(self, counts[1], error);
    if (txf_group_agree(self, error) && out && in)
        MPI_Alltoallv(sent, out, out + self->size, MPI_FLOAT, received, in, in + self->size, MPI_FLOAT,
                      txf_group_of(self)->comm);
    free(in);
    free(out);
    return error->status == TXF_OK;
}
