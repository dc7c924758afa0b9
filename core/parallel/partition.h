// Domain decomposition into a Cartesian grid of subdomains (blocks), one per rank. Ranks count along x first.
#pragma once

#include "core/parallel/communicator.h"

enum {
    TXF_MIN_BLOCK_SIDE = 2, // along a split axis, since the plume's ghost layer is that deep
    TXF_MAX_BLOCKS = 1024,  // along one axis
};

typedef struct txf_partition {
    int blocks[3];
    const double *speeds; // of each rank, for load balancing; NULL if they are equal
} txf_partition;

static inline int txf_partition_size(const txf_partition *grid) {
    return grid->blocks[0] * grid->blocks[1] * grid->blocks[2];
}

// The maximum number of blocks along an axis.
int txf_partition_max(const txf_domain *domain, int axis);

// The grid with the shortest estimated step. It uses fewer ranks if the domain is too small for them all.
txf_partition txf_partition_choose(const txf_domain *domain, int ranks, const double *speeds);

// Validates and shares --decomposition, which only some ranks may have. If none has, blocks[0] is negative.
bool txf_partition_agree(const txf_communicator *world, const int asked[3], const txf_domain *domain,
                         int blocks[3], txf_error *error);

txf_box txf_partition_block(const txf_partition *grid, const txf_domain *domain, int rank);

// The rank whose block is at an offset from another's. The grid wraps around.
int txf_partition_neighbour(const txf_partition *grid, int rank, const int offset[3]);

// The area in cells of a block's subdomain boundaries normal to an axis, both sides together.
double txf_partition_halo_area(const txf_partition *grid, const txf_domain *domain, txf_box block, int axis);

// Host seconds in each phase of a rank's halo exchanges. `gather` is packing.
typedef struct txf_exchange_times {
    double gather, readback, network, upload;
} txf_exchange_times;

struct txf_team_options {
    txf_partition partition; // its speeds are copied
    txf_exchange_path path;  // the first that its ranks try
    // For benchmarks:
    bool loopback[3];          // along a periodic axis with one block, a rank exchanges with itself
    bool no_overlap;           // no overlap of communication and computation
    txf_exchange_times *meter; // accumulates the times, or NULL
};
