#include "core/parallel/partition.h"

#include <math.h>

// What a cell at a cut costs, in updates of a cell. A face across z is whole slices, one across y is whole
// rows, and one across x is scattered through memory.
static const double CONTACT_COST[3] = {24, 10, 8};

// Block i along an axis reaches from at[axis][i] to at[axis][i + 1].
typedef struct cuts {
    int at[3][TXF_MAX_BLOCKS + 1];
} cuts;

static int stride_of(const txf_partition *partition, int axis) {
    return axis == 0 ? 1 : stride_of(partition, axis - 1) * partition->blocks[axis - 1];
}

static int place_of(const txf_partition *partition, int rank, int axis) {
    return rank / stride_of(partition, axis) % partition->blocks[axis];
}

static double speed_of(const txf_partition *partition, int rank) {
    return partition->speeds ? partition->speeds[rank] : 1;
}

// A layer of blocks is as fast as its slowest rank.
static void cut_axis(const txf_partition *partition, int axis, int cells, int *at) {
    int layers = partition->blocks[axis], thinnest = layers > 1 ? TXF_THINNEST_BLOCK : 1;
    double speeds[TXF_MAX_BLOCKS], total = 0, so_far = 0;
    for (int i = 0; i < TXF_MAX_BLOCKS; i++) speeds[i] = INFINITY;
    for (int rank = 0; rank < txf_partition_size(partition); rank++) {
        double *speed = &speeds[place_of(partition, rank, axis)];
        *speed = fmin(*speed, speed_of(partition, rank));
    }
    for (int i = 0; i < layers; i++) total += speeds[i];
    at[0] = 0;
    for (int i = 1; i <= layers; i++) {
        so_far += speeds[i - 1];
        int fair = (int)lround(cells * so_far / total);
        at[i] = txf_max(at[i - 1] + thinnest, txf_min(fair, cells - thinnest * (layers - i)));
    }
}

static cuts cut(const txf_partition *partition, const txf_domain *domain) {
    cuts result = {0};
    for (int axis = 0; axis < 3; axis++) cut_axis(partition, axis, domain->box.hi[axis], result.at[axis]);
    return result;
}

static txf_box block_between(const txf_partition *partition, const cuts *planes, int rank) {
    txf_box block = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int *at = planes->at[axis] + place_of(partition, rank, axis);
        block = txf_box_slab(block, axis, at[0], at[1]);
    }
    return block;
}

txf_box txf_partition_block(const txf_partition *partition, const txf_domain *domain, int rank) {
    cuts planes = cut(partition, domain);
    return block_between(partition, &planes, rank);
}

int txf_partition_neighbour(const txf_partition *partition, int rank, int axis, int side) {
    int layers = partition->blocks[axis], here = place_of(partition, rank, axis);
    return rank + ((here + (side ? 1 : layers - 1)) % layers - here) * stride_of(partition, axis);
}

double txf_partition_contact(const txf_partition *partition, const txf_domain *domain, txf_box block,
                             int axis) {
    if (partition->blocks[axis] == 1) return 0;
    int sides = !txf_domain_ends_at(domain, block, axis, 0) + !txf_domain_ends_at(domain, block, axis, 1);
    return sides * (double)txf_box_cells(txf_box_slab(block, axis, 0, 1));
}

int txf_partition_most(const txf_domain *domain, int axis) {
    return txf_min(txf_max(domain->box.hi[axis] / TXF_THINNEST_BLOCK, 1), TXF_MAX_BLOCKS);
}

static double step_time(const txf_partition *partition, const txf_domain *domain) {
    cuts planes = cut(partition, domain);
    double longest = 0;
    for (int rank = 0; rank < txf_partition_size(partition); rank++) {
        txf_box block = block_between(partition, &planes, rank);
        double work = (double)txf_box_cells(block);
        for (int axis = 0; axis < 3; axis++)
            work += CONTACT_COST[axis] * txf_partition_contact(partition, domain, block, axis);
        longest = fmax(longest, work / speed_of(partition, rank));
    }
    return longest;
}

txf_partition txf_partition_choose(const txf_domain *domain, int ranks, const double *speeds) {
    txf_partition best = {{1, 1, 1}, speeds};
    for (double least = INFINITY; isinf(least) && ranks > 1; ranks--)
        for (int x = 1; x <= txf_partition_most(domain, 0); x++)
            for (int y = 1; y <= txf_partition_most(domain, 1) && x * y <= ranks; y++) {
                txf_partition grid = {{x, y, ranks / (x * y)}, speeds};
                if (txf_partition_size(&grid) != ranks || grid.blocks[2] > txf_partition_most(domain, 2))
                    continue;
                double time = step_time(&grid, domain);
                if (time < least) best = grid;
                least = fmin(least, time);
            }
    return best;
}

bool txf_partition_agree(const txf_communicator *world, const int asked[3], const txf_domain *domain,
                         int blocks[3], txf_error *error) {
    double most[3] = {asked[0], asked[1], asked[2]};
    if (!world->reduce(world, TXF_MAXIMUM, most, 3, error)) return false;
    for (int axis = 0; axis < 3; axis++) blocks[axis] = (int)most[axis];
    if (blocks[0] < 0) return true;
    if (most[0] * most[1] * most[2] != world->size)
        return txf_fail(error, TXF_BAD_INPUT,
                        "--decomposition: %dx%dx%d is %.0f blocks, and the ranks are %d; start one for each "
                        "block with mpirun -n",
                        blocks[0], blocks[1], blocks[2], most[0] * most[1] * most[2], world->size);
    for (int axis = 0; axis < 3; axis++)
        if (blocks[axis] > txf_partition_most(domain, axis))
            return txf_fail(
                error, TXF_BAD_INPUT,
                "--decomposition: the %d cells along %c make at most %d blocks, since each needs %d",
                domain->box.hi[axis], "xyz"[axis], txf_partition_most(domain, axis), TXF_THINNEST_BLOCK);
    return true;
}
