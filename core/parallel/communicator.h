// The communicator: all communication between ranks. Each rank works on one subdomain (a block), and reaches
// the others only through this table. All ranks make the same calls in the same order, until one fails.
#pragma once

#include "core/device/registry.h"

// The whole lattice, from cell (0, 0, 0).
typedef struct txf_domain {
    txf_box box;
    bool periodic[3];
    bool is_nested; // in a coarser grid, whose cells no subdomain boundary may cut
} txf_domain;

// Whether that side of a block lies on a non-periodic boundary of the domain.
static inline bool txf_domain_ends_at(const txf_domain *domain, txf_box block, int axis, int side) {
    return !domain->periodic[axis] && (side ? block.hi[axis] == domain->box.hi[axis] : block.lo[axis] == 0);
}

typedef enum txf_reduction {
    TXF_SUM,         // of doubles
    TXF_MAXIMUM,     // of doubles
    TXF_INTEGER_SUM, // of uint64_t, modulo 2^64
} txf_reduction;

// A box of cells that goes to another rank, or comes from it.
typedef struct txf_message {
    int rank;
    txf_box cells;
    uint32_t channels; // a bit for each that travels; the others arrive as zeros
} txf_message;

// What one rank sends from a field, or receives into one. Two ranks list their messages in the same order.
typedef struct txf_message_list {
    txf_field **slot;
    const txf_message *messages;
    int count;
} txf_message_list;

enum { TXF_SENT, TXF_RECEIVED };

// Messages that are exchanged again and again (cluster/exchange.c), for a halo or a box-to-box copy.
typedef struct txf_exchange txf_exchange;

enum { TXF_STAGING_FIELDS = 3 }; // of an exchange: an outbox and two inboxes

// The ways from one rank's device to another's. docs/cluster.md describes them.
typedef enum txf_exchange_path {
    TXF_DEVICE_MEMORY,
    TXF_SHARED_MEMORY,
    TXF_HOST_MPI,
    TXF_CUDA_AWARE_MPI,
    TXF_EXCHANGE_PATHS
} txf_exchange_path;

extern const char *const txf_exchange_path_names[TXF_EXCHANGE_PATHS + 1];

typedef struct txf_team_options txf_team_options;

typedef struct txf_communicator txf_communicator;
struct txf_communicator {
    int rank, size;          // rank 0 writes the files that are not shared
    int machine, local_rank; // the lowest rank on this machine, and this one's number among those there
    int blocks[3];           // along each axis; their product is the size
    bool is_split[3];        // whether each axis has subdomain boundaries, and so a halo exchange
    bool overlaps;           // whether to overlap that communication with computation

    // The paths that any ranks' exchanges have taken so far, and those that spoiled a test message.
    bool has_used[TXF_EXCHANGE_PATHS], has_refused[TXF_EXCHANGE_PATHS];

    // This rank's subdomain.
    txf_box (*block)(const txf_communicator *self, const txf_domain *domain);

    // Collective error check: true if no rank has failed. Otherwise every rank gets the error of one that
    // has, and all later calls fail at once. A failed rank skips to its next `agree`, which matches whichever
    // the others reach first. Call it before anything that would wait for a rank that might have failed.
    bool (*agree)(const txf_communicator *self, txf_error *error);

    // `agree`, then an all-reduce of `count` values.
    bool (*reduce)(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error);

    // `agree`, then a broadcast from rank 0.
    bool (*broadcast)(const txf_communicator *self, void *bytes, size_t size, txf_error *error);

    // `agree`, then concatenates the ranks' parts into `all` on rank 0, which alone uses `all` and `sizes`.
    bool (*gather)(const txf_communicator *self, const void *part, size_t size, void *all,
                   const size_t *sizes, txf_error *error);

    // `agree`, then sends `counts[0][rank]` floats to each rank and receives `counts[1][rank]` from it, in
    // the order of the ranks. NULL without MPI.
    bool (*all_to_all)(const txf_communicator *self, const float *sent, float *received,
                       const size_t *const counts[2], txf_error *error);

    // A team is a sub-communicator of an MPI world's first ranks, one per block. Others get NULL, no error.
    const txf_communicator *(*form_team)(const txf_communicator *self, const txf_team_options *options,
                                         txf_error *error);

    // Of a team: `agree`, then frees it. NULL in other communicators.
    bool (*disband)(const txf_communicator *self, txf_error *error);

    // `exchange_create` is collective, and NULL if no axis is split. The registry owns its result, and must
    // be cleared before the team is freed. The phases are those of halo.h.
    txf_exchange *(*exchange_create)(const txf_communicator *self, txf_registry *registry,
                                     const txf_message_list lists[2], txf_error *error);
    bool (*exchange_post)(txf_exchange *exchange, txf_error *error);
    bool (*exchange_poll)(txf_exchange *exchange, txf_error *error);
    bool (*exchange_wait)(txf_exchange *exchange, txf_error *error);
};

// One rank, whose block is the domain.
extern const txf_communicator txf_single_rank;

// All-gather: every rank gets the records of all, in rank order. The caller frees the result.
void *txf_ranks_all_gather(const txf_communicator *ranks, const void *record, size_t size, txf_error *error);

// Puts each rank's box of cells, which may be empty, into an array over `whole` on rank 0.
bool txf_ranks_gather_boxes(const txf_communicator *ranks, txf_box own, const void *values, size_t cell_size,
                            txf_box whole, void *all, txf_error *error);

// Fails unless all ranks have the same hash of their input. Ranks with different input would deadlock.
bool txf_ranks_check_same(const txf_communicator *ranks, uint64_t hash, const char *what, txf_error *error);

// `agree`, then frees the communicator if it is a team. Accepts NULL.
bool txf_team_free(const txf_communicator *team, txf_error *error);
