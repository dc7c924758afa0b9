// Blocks cover the domain once, whatever its size and the ranks' speeds.
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/parallel/partition.h"
#include "tests/support/support.h"

static void assert_tiling(const txf_partition *grid, const txf_domain *domain) {
    size_t cells = 0;
    for (int rank = 0; rank < txf_partition_size(grid); rank++) {
        txf_box block = txf_partition_block(grid, domain, rank);
        cells += txf_box_cells(block);
        for (int axis = 0; axis < 3; axis++) {
            assert_true(txf_box_size(block, axis) >= (grid->blocks[axis] > 1 ? TXF_MIN_BLOCK_SIDE : 1));
            const int up[] = {axis == 0, axis == 1, axis == 2}, down[] = {-up[0], -up[1], -up[2]};
            int next = txf_partition_neighbour(grid, rank, up);
            txf_box beside = txf_partition_block(grid, domain, next);
            assert_int_equal(txf_partition_neighbour(grid, next, down), rank);
            assert_int_equal(beside.lo[axis], block.hi[axis] % domain->box.hi[axis]);
            beside = txf_box_slab(beside, axis, block.lo[axis], block.hi[axis]);
            assert_memory_equal(&beside, &block, sizeof block);
        }
    }
    assert_int_equal(cells, txf_box_cells(domain->box));
}

static void any_domain_is_covered_once(void **state) {
    uint64_t seed = 3;
    for (int trial = 0; trial < 300; trial++) {
        txf_domain domain = {0};
        for (int axis = 0; axis < 3; axis++) {
            domain.box.hi[axis] = 1 + (int)(60 * pow(txf_random(&seed), 2));
            domain.periodic[axis] = txf_random(&seed) < 0.5;
        }
        int ranks = 1 + (int)(40 * txf_random(&seed));
        double speeds[40];
        for (int i = 0; i < ranks; i++) speeds[i] = pow(1000, txf_random(&seed));
        txf_partition grid = txf_partition_choose(&domain, ranks, trial % 2 ? speeds : NULL);
        assert_in_range(txf_partition_size(&grid), 1, ranks);
        if (2 * ranks <= domain.box.hi[trial % 3]) assert_int_equal(txf_partition_size(&grid), ranks);
        assert_tiling(&grid, &domain);
    }
}

static void assert_grid(txf_box box, int ranks, const double *speeds, const int expected[3]) {
    txf_partition grid = txf_partition_choose(&(txf_domain){.box = box}, ranks, speeds);
    for (int axis = 0; axis < 3; axis++) assert_int_equal(grid.blocks[axis], expected[axis]);
}

static void cuts_are_small_and_prefer_z_then_y(void **state) {
    assert_grid(txf_box_of_size(64, 64, 64), 2, NULL, (int[]){1, 1, 2});
    assert_grid(txf_box_of_size(64, 64, 1), 2, NULL, (int[]){1, 2, 1});
    assert_grid(txf_box_of_size(480, 400, 80), 3, NULL, (int[]){1, 3, 1});
    assert_grid(txf_box_of_size(2000, 40, 40), 4, NULL, (int[]){4, 1, 1});
}

static void ranks_are_left_over_only_if_no_grid_fits(void **state) {
    assert_grid(txf_box_of_size(14, 4, 4), 7, NULL, (int[]){7, 1, 1});
    txf_partition grid = txf_partition_choose(&(txf_domain){.box = txf_box_of_size(12, 10, 9)}, 7, NULL);
    assert_int_equal(txf_partition_size(&grid), 6);
}

static void blocks_follow_the_speeds(void **state) {
    const double speeds[] = {10, 1, 4, 5};
    txf_domain domain = {.box = txf_box_of_size(200, 200, 200)};
    txf_partition grid = txf_partition_choose(&domain, 4, speeds);
    for (int rank = 0; rank < 4; rank++)
        assert_int_equal(txf_box_cells(txf_partition_block(&grid, &domain, rank)),
                         200 * 200 * 10 * (int)speeds[rank]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_domain_is_covered_once),
        cmocka_unit_test(cuts_are_small_and_prefer_z_then_y),
        cmocka_unit_test(ranks_are_left_over_only_if_no_grid_fits),
        cmocka_unit_test(blocks_follow_the_speeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
