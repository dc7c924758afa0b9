// Cutting a domain into a grid of blocks, one for each rank. Ranks count through the grid along x first.
#pragma once

#include "core/parallel/communicator.h"

enum {
    TXF_THINNEST_BLOCK = 2, // along an axis that is cut, since the plume's ghosts are that deep
    TXF_MAX_BLOCKS = 1024,  // along one axis
};

typedef struct txf_partition {
    int blocks[3];
    const double *speeds; // of each rank, which its block's size follows; NULL if they are equal
} txf_partition;

static inline int txf_partition_size(const txf_partition *partition) {
    return partition->blocks[0] * partition->blocks[1] * partition->blocks[2];
}

// The most blocks that an axis of the domain has room for.
int txf_partition_most(const txf_domain *domain, int axis);

// The grid on which the slowest rank is soonest done with a step. If the domain is too small for any grid of
// that many ranks, it has as many as possible.
txf_partition txf_partition_choose(const txf_domain *domain, int ranks, const double *speeds);

// Checks the grid that --decomposition asks for, which may have been given to only some of the ranks. Where
// none has asked, the first number is negative.
bool txf_partition_agree(const txf_communicator *world, const int asked[3], const txf_domain *domain,
                         int blocks[3], txf_error *error);

txf_box txf_partition_block(const txf_partition *partition, const txf_domain *domain, int rank);

// The rank on one side of another. The grid wraps around.
int txf_partition_neighbour(const txf_partition *partition, int rank, int axis, int side);

// The cells of a block that lie against other blocks along an axis, on both sides together.
double txf_partition_contact(const txf_partition *partition, const txf_domain *domain, txf_box block,
                             int axis);

// Seconds that a rank's host has spent in each part of its exchanges.
typedef struct txf_exchange_times {
    double gather, readback, network, upload;
} txf_exchange_times;

struct txf_team_options {
    txf_partition partition; // its speeds are copied
    // For benchmarks:
    bool loops_back[3]; // along a periodic axis with one block, a rank exchanges with itself through MPI
    bool in_turn;       // each part of a step ends before the next begins
    txf_exchange_times *meter; // to add to, or NULL
};
