// Domain decomposition: choosing the process grid, and sizing each rank's subdomain to balance the load.
#include "core/parallel/partition.h"

#include <math.h>

// The cost of exchanging one cell, in cell updates, by the axis normal to the subdomain boundary. Along z a
// boundary is whole slices, along y whole rows, and along x it is strided in memory.
static const double HALO_COST[3] = {24, 10, 8};

// Block i along an axis reaches from at[axis][i] to at[axis][i + 1].
typedef struct splits {
    int at[3][TXF_MAX_BLOCKS + 1];
} splits;

static int stride_of(const txf_partition *grid, int axis) {
    return axis == 0 ? 1 : stride_of(grid, axis - 1) * grid->blocks[axis - 1];
}

static int coordinate_of(const txf_partition *grid, int rank, int axis) {
    return rank / stride_of(grid, axis) % grid->blocks[axis];
}

static double speed_of(const txf_partition *grid, int rank) { return grid->speeds ? grid->speeds[rank] : 1; }

// Load balancing: each layer of blocks is as thick as its slowest rank is fast.
static void split_axis(const txf_partition *grid, int axis, int cells, int *at) {
    int layers = grid->blocks[axis], thinnest = layers > 1 ? TXF_MIN_BLOCK_SIDE : 1;
    double speeds[TXF_MAX_BLOCKS], total = 0, so_far = 0;
    for (int i = 0; i < TXF_MAX_BLOCKS; i++) speeds[i] = INFINITY;
    for (int rank = 0; rank < txf_partition_size(grid); rank++) {
        double *speed = &speeds[coordinate_of(grid, rank, axis)];
        *speed = fmin(*speed, speed_of(grid, rank));
    }
    for (int i = 0; i < layers; i++) total += speeds[i];
    at[0] = 0;
    for (int i = 1; i <= layers; i++) {
        so_far += speeds[i - 1];
        int fair = (int)lround(cells * so_far / total);
        at[i] = txf_max(at[i - 1] + thinnest, txf_min(fair, cells - thinnest * (layers - i)));
    }
}

static splits decompose(const txf_partition *grid, const txf_domain *domain) {
    splits result = {0};
    for (int axis = 0, unit = 1 + domain->is_nested; axis < 3; axis++) {
        split_axis(grid, axis, domain->box.hi[axis] / unit, result.at[axis]);
        for (int i = 0; i <= grid->blocks[axis]; i++) result.at[axis][i] *= unit;
    }
    return result;
}

static txf_box block_between(const txf_partition *grid, const splits *planes, int rank) {
    txf_box block = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int *at = planes->at[axis] + coordinate_of(grid, rank, axis);
        block = txf_box_slab(block, axis, at[0], at[1]);
    }
    return block;
}

txf_box txf_partition_block(const txf_partition *grid, const txf_domain *domain, int rank) {
    splits planes = decompose(grid, domain);
    return block_between(grid, &planes, rank);
}

int txf_partition_neighbour(const txf_partition *grid, int rank, const int offset[3]) {
    int neighbour = 0;
    for (int axis = 0; axis < 3; axis++) {
        int layers = grid->blocks[axis];
        neighbour +=
            (coordinate_of(grid, rank, axis) + offset[axis] + layers) % layers * stride_of(grid, axis);
    }
    return neighbour;
}

double txf_partition_halo_area(const txf_partition *grid, const txf_domain *domain, txf_box block, int axis) {
    if (grid->blocks[axis] == 1) return 0;
    int sides = !txf_domain_ends_at(domain, block, axis, 0) + !txf_domain_ends_at(domain, block, axis, 1);
    return sides * (double)txf_box_cells(txf_box_slab(block, axis, 0, 1));
}

static int min_side(const txf_domain *domain) { return TXF_MIN_BLOCK_SIDE * (1 + domain->is_nested); }

int txf_partition_max(const txf_domain *domain, int axis) {
    return txf_min(txf_max(domain->box.hi[axis] / min_side(domain), 1), TXF_MAX_BLOCKS);
}

static double step_time(const txf_partition *grid, const txf_domain *domain) {
    splits planes = decompose(grid, domain);
    double longest = 0;
    for (int rank = 0; rank < txf_partition_size(grid); rank++) {
        txf_box block = block_between(grid, &planes, rank);
        double work = (double)txf_box_cells(block);
        for (int axis = 0; axis < 3; axis++)
            work += HALO_COST[axis] * txf_partition_halo_area(grid, domain, block, axis);
        longest = fmax(longest, work / speed_of(grid, rank));
    }
    return longest;
}

txf_partition txf_partition_choose(const txf_domain *domain, int ranks, const double *speeds) {
    txf_partition best = {{1, 1, 1}, speeds};
    for (double best_time = INFINITY; isinf(best_time) && ranks > 1; ranks--)
        for (int x = 1; x <= txf_partition_max(domain, 0); x++)
            for (int y = 1; y <= txf_partition_max(domain, 1) && x * y <= ranks; y++) {
                txf_partition grid = {{x, y, ranks / (x * y)}, speeds};
                if (txf_partition_size(&grid) != ranks || grid.blocks[2] > txf_partition_max(domain, 2))
                    continue;
                double time = step_time(&grid, domain);
                if (time < best_time) best = grid;
                best_time = fmin(best_time, time);
            }
    return best;
}

bool txf_partition_agree(const txf_communicator *world, const int asked[3], const txf_domain *domain,
                         int blocks[3], txf_error *error) {
    double max[3] = {asked[0], asked[1], asked[2]};
    if (!world->reduce(world, TXF_MAXIMUM, max, 3, error)) return false;
    for (int axis = 0; axis < 3; axis++) blocks[axis] = (int)max[axis];
    if (blocks[0] < 0) return true;
    if (max[0] * max[1] * max[2] != world->size)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--decomposition: %dx%dx%d is %.0f blocks, and the ranks are %d; start one for each "
                        "block with mpirun -n",
                        blocks[0], blocks[1], blocks[2], max[0] * max[1] * max[2], world->size);
    for (int axis = 0; axis < 3; axis++)
        if (blocks[axis] > txf_partition_max(domain, axis))
            return txf_fail(
                error, TXF_BAD_INPUT,
                "--decomposition: the %d cells along %c make at most %d blocks, since each needs %d",
                domain->box.hi[axis], "xyz"[axis], txf_partition_max(domain, axis), min_side(domain));
    return true;
}
