// All that ranks do together. Scene, flow and output each work on one block of the domain, and reach the
// other blocks only through this table. Every rank makes the same calls in the same order, until one fails.
#pragma once

#include <stdint.h>

#include "core/device/registry.h"

// The whole lattice, from cell (0, 0, 0).
typedef struct txf_domain {
    txf_box box;
    bool periodic[3];
} txf_domain;

// Whether a face of the domain that is not periodic lies on that side of a block.
static inline bool txf_domain_ends_at(const txf_domain *domain, txf_box block, int axis, int side) {
    return !domain->periodic[axis] && (side ? block.hi[axis] == domain->box.hi[axis] : block.lo[axis] == 0);
}

typedef enum txf_reduction {
    TXF_SUM,         // of doubles
    TXF_MAXIMUM,     // of doubles
    TXF_INTEGER_SUM, // of uint64_t, modulo 2^64
} txf_reduction;

enum { TXF_MAX_CROSSING = 5 };

// The only channels that are ever read across a face: by axis, those that move down it and those that move
// up, each in rising order.
typedef struct txf_crossing {
    int channels[3][2][TXF_MAX_CROSSING];
} txf_crossing;

// The traffic that fills a field's ghosts across the cuts. halo.h is its only caller.
typedef struct txf_exchange txf_exchange;

typedef struct txf_team_options txf_team_options;

typedef struct txf_communicator txf_communicator;
struct txf_communicator {
    int rank, size;          // rank 0 writes the files that are not shared
    int machine, local_rank; // the lowest rank on this machine, and this one's number among those there
    int blocks[3];           // along each axis; their product is the size
    bool cut[3];             // whether ghosts travel between ranks along each axis
    bool overlaps;           // whether the device should go on computing while they do

    // This rank's part of the domain.
    txf_box (*block)(const txf_communicator *self, const txf_domain *domain);

    // True if no rank has failed. Otherwise every rank that has not gets the error of one that has, and all
    // later calls fail at once. A rank that fails skips ahead to its next agreement, which meets whichever
    // the others reach first. Call it before anything that would wait for a rank that might have failed.
    bool (*agree)(const txf_communicator *self, txf_error *error);

    // Agrees, combines each of `count` values over all ranks, and gives every rank the result.
    bool (*reduce)(const txf_communicator *self, txf_reduction how, void *values, size_t count,
                   txf_error *error);

    // Agrees, and gives every rank the bytes of rank 0.
    bool (*broadcast)(const txf_communicator *self, void *bytes, size_t size, txf_error *error);

    // Agrees, and puts the ranks' parts end to end into `all` on rank 0. Only there must `all` and `sizes` be
    // valid.
    bool (*gather)(const txf_communicator *self, const void *part, size_t size, void *all,
                   const size_t *sizes, txf_error *error);

    // Of a world with MPI: its first ranks, as many as the partition has blocks. The others get NULL with no
    // error.
    const txf_communicator *(*form_team)(const txf_communicator *self, const txf_team_options *options,
                                         txf_error *error);

    // Of such a team: agrees, and frees it. NULL for any other.
    bool (*disband)(const txf_communicator *self, txf_error *error);

    // NULL if no axis is cut. The exchange belongs to the registry.
    txf_exchange *(*exchange_create)(const txf_communicator *self, txf_registry *registry,
                                     const txf_domain *domain, txf_field **slot, const txf_crossing *crossing,
                                     txf_error *error);
    bool (*exchange_post)(txf_exchange *exchange, txf_error *error);
    bool (*exchange_poll)(txf_exchange *exchange, txf_error *error);
    bool (*exchange_wait)(txf_exchange *exchange, txf_error *error);
};

// One rank, whose block is the domain.
extern const txf_communicator txf_single_rank;

// Gives every rank the records of all, in the order of the ranks. The caller frees the result.
void *txf_ranks_all_gather(const txf_communicator *ranks, const void *record, size_t size, txf_error *error);

// Puts each rank's box of cells, which may be empty, into an array over `whole` on rank 0.
bool txf_ranks_gather_boxes(const txf_communicator *ranks, txf_box own, const void *values, size_t cell_size,
                            txf_box whole, void *all, txf_error *error);

// Fails unless all ranks have the same hash of their input. Otherwise they would wait for messages that never
// come.
bool txf_ranks_check_same(const txf_communicator *ranks, uint64_t hash, const char *inputs, txf_error *error);

// Agrees, and frees the ranks if they are a team. Accepts NULL.
bool txf_team_disband(const txf_communicator *team, txf_error *error);
