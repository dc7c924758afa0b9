// From shapes to cells, and points among the cells.
#include <stdlib.h>

#include "core/base/hash.h"
#include "core/case/solid_stats.h"
#include "tests/support/support.h"

static txf_model *model_with(const char *geometry, double wind_from) {
    char yaml[512];
    snprintf(yaml, sizeof yaml,
             "{domain: {cells: [90, 90, 40], cell: 1, centre: [0, 0]}, geometry: [%s], wind: {speed: 1, "
             "from: %g}, time: {duration: 1}}",
             geometry, wind_from);
    return model_from(yaml);
}

static double volume_of(const char *geometry, double wind_from) {
    txf_model *model = model_with(geometry, wind_from);
    txf_solid_stats stats;
    MUST(txf_model_measure_solids(model, &txf_single_rank, &stats, &problem));
    txf_model_destroy(model);
    return stats.volume;
}

static void shapes_keep_their_volume_in_any_wind(void **state) {
    for (int from = 0; from < 360; from += 37) {
        assert_near(volume_of("{box: {min: [-10, -5, 0], max: [20, 15, 30]}}", from) / 18000, 1, 0.01);
        assert_near(volume_of("{sphere: {centre: [3.3, 4.1, 20.2], radius: 15}}", from) /
                        (4 * M_PI / 3 * 3375),
                    1, 0.01);
        assert_near(
            volume_of("{cylinder: {base: [0, 0, 12], radius: 10, height: 24, axis: [2, 2, 1]}}", from) /
                (M_PI * 2400),
            1, 0.01);
    }
}

static void a_lone_box_keeps_its_volume_on_the_diagonal_too(void **state) {
    for (int point = 0; point < 16; point++) {
        assert_near(volume_of("{box: {min: [-10, -10, 0], max: [10, 10, 10]}}", 22.5 * point) / 4000, 1,
                    0.03);
        assert_near(volume_of("{box: {min: [-5, -5, 0], max: [5, 5, 10]}}", 22.5 * point) / 1000, 1, 0.03);
        assert_near(volume_of("{box: {min: [-10, -5, 0], max: [10, 5, 10]}}", 22.5 * point) / 2000, 1, 0.03);
    }
}

static void a_sealed_pocket_is_filled_and_a_courtyard_is_not(void **state) {
#define WALLS                                                                                               \
    "{box: {min: [0, 0, 0], max: [9, 1, 5]}}, {box: {min: [0, 8, 0], max: [9, 9, 5]}}, {box: {min: [0, 0, " \
    "0], max: [1, 9, 5]}}, {box: {min: [8, 0, 0], max: [9, 9, 5]}}"
    assert_true(volume_of(WALLS, 270) == 32 * 5);
    assert_true(volume_of(WALLS ", {box: {min: [0, 0, 5], max: [9, 9, 6]}}", 270) == 81 * 6);
}

static void faces_through_cell_centres_count_once(void **state) {
    for (int from = 0; from < 360; from += 90)
        assert_true(volume_of("{box: {min: [-2.5, 0.5, 0.5], max: [1.5, 3.5, 2.5]}}", from) == 24);
}

static void a_generated_city_follows_its_seed(void **state) {
    const char *city = "{blocks: {seed: 3, count: [2, 3], block: 20, street: 8, height: [5, 30]}}";
    assert_true(volume_of(city, 270) == volume_of(city, 270));
    assert_true(volume_of(city, 270) !=
                volume_of("{blocks: {seed: 4, count: [2, 3], block: 20, street: 8, height: [5, 30]}}", 270));
    assert_true(volume_of("{blocks: {count: [2, 3], block: 20, street: 8, height: [7, 7]}}", 270) ==
                6 * 400 * 7);
}

static void any_block_is_voxelized_as_in_the_whole(void **state) {
    txf_model *model = model_with(
        "{blocks: {count: [3, 3], block: 17, street: 6}}, {sphere: {centre: [9, 0, 30], radius: 8}}", 203);
    const txf_setup *setup = &model->setup;
    txf_box domain = txf_setup_domain(setup).box;
    static uint8_t whole[90 * 90 * 40], part[90 * 90 * 40];
    MUST(setup->voxelize(setup->geometry, domain, whole, &problem));
    for (uint64_t seed = 5, trial = 0; trial < 20; trial++) {
        txf_box block;
        for (int axis = 0; axis < 3; axis++) {
            block.lo[axis] = (int)(txf_random(&seed) * domain.hi[axis]);
            block.hi[axis] =
                block.lo[axis] + 1 + (int)(txf_random(&seed) * (domain.hi[axis] - block.lo[axis]));
        }
        MUST(setup->voxelize(setup->geometry, block, part, &problem));
        TXF_EACH_CELL(cell, block)
        assert_int_equal(part[txf_box_index(block, cell)], whole[txf_box_index(domain, cell)]);
    }
    txf_model_destroy(model);
}

static void a_stencil_interpolates_to_its_point(void **state) {
    txf_model *model = model_from("{domain: {cells: [20, 20, 9], cell: 2}, wind: {speed: 1, from: 33}, "
                                  "probes: [{position: [3.3, -4.1, 7.7]}], time: {duration: 1}}");
    const txf_stencil *stencil = model->setup.probes;
    double at[3] = {0};
    for (int i = 0; i < stencil->count; i++)
        for (int axis = 0; axis < 3; axis++)
            at[axis] += stencil->cells[i].weight * (stencil->cells[i].cell[axis] + 0.5);
    txf_frame_to_world(&model->c->frame, at, at);
    for (int axis = 0; axis < 3; axis++) assert_near(at[axis], model->c->probes[0].position[axis], 1e-12);
    txf_model_destroy(model);
}

static void a_point_in_an_alley_too_narrow_for_the_lattice_is_moved(void **state) {
    txf_model *model = model_from("{domain: {cells: [10, 10, 5], cell: 4, centre: [0, 0]}, time: {duration: "
                                  "1}, probes: [{position: [0, 1, 2]}],"
                                  " geometry: [{box: {min: [-8, -4, 0], max: [-1, 4, 12]}}, {box: {min: [1, "
                                  "-4, 0], max: [8, 4, 12]}}]}");
    assert_int_equal(model->c->warnings.count, 1);
    assert_true(model->setup.probes[0].cells[0].cell[1] == 6 && model->setup.probes[0].count == 1);
    txf_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_keep_their_volume_in_any_wind),
        cmocka_unit_test(a_lone_box_keeps_its_volume_on_the_diagonal_too),
        cmocka_unit_test(a_sealed_pocket_is_filled_and_a_courtyard_is_not),
        cmocka_unit_test(faces_through_cell_centres_count_once),
        cmocka_unit_test(a_generated_city_follows_its_seed),
        cmocka_unit_test(any_block_is_voxelized_as_in_the_whole),
        cmocka_unit_test(a_stencil_interpolates_to_its_point),
        cmocka_unit_test(a_point_in_an_alley_too_narrow_for_the_lattice_is_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
