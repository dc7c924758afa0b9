// The law of the wall, and the force on solids.
#include <stdlib.h>
#include <string.h>

#include "tests/support/support.h"

static Moments uniform(const void *velocity, const int cell[3]) {
    return boosted(at_rest(), *(const Vector *)velocity);
}

// Sums over the domain: of the momentum along each axis, and of the mass.
static void add_up(const txf_solver *solver, double sums[4]) {
    cell_state *cells = state_of(solver);
    memset(sums, 0, 4 * sizeof *sums);
    for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++) {
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += (double)(cells[i].velocity[axis] * (1 + cells[i].density));
        sums[3] += (double)cells[i].density;
    }
    free(cells);
}

// What a uniform stream loses in a step, over the first eight.
static void loss_of(const txf_setup *setup, const char *backend, Vector stream, double loss[4]) {
    txf_solver *solver = solver_for(setup, backend, usual_storage(backend));
    MUST(txf_flow_set(solver->flow, uniform, &stream, &problem));
    double after[4];
    add_up(solver, loss);
    advance(solver, 8);
    add_up(solver, after);
    for (int i = 0; i < 4; i++) loss[i] = (loss[i] - after[i]) / 8;
    txf_solver_destroy(solver);
}

static double log_law_stress(double speed, double height, double roughness) {
    return pow(0.4 * speed / log1p(height / roughness), 2);
}

static void a_wall_takes_the_stress_of_the_log_law(void **state) {
    device_for(*state);
    const txf_setup setup = {.cells = {4, 12, 5},
                             .boundaries[1] = {{.kind = TXF_WALL}, {.kind = TXF_SLIP}},
                             .viscosity = 1e-6,
                             .smagorinsky = TXF_SMAGORINSKY,
                             .wall_roughness = 1e-3};
    double loss[4], stress = log_law_stress(0.05, 0.5, 1e-3);
    loss_of(&setup, *state, vector(0.03F, 0, -0.04F), loss);
    assert_near(loss[0] / (20 * stress), 0.6, 0.01);
    assert_near(loss[2] / (20 * stress), -0.8, 0.01);
}

static Moments log_law(const void *roughness, const int cell[3]) {
    return boosted(at_rest(),
                   vector((float)(0.004 / 0.4 * log1p((cell[2] + 0.5) / *(const double *)roughness)), 0, 0));
}

static void the_ground_takes_the_stress_of_the_log_law(void **state) {
    device_for(*state);
    const txf_setup setup = {.cells = {4, 4, 32},
                             .boundaries[2] = {{.kind = TXF_WALL}, {.kind = TXF_SLIP}},
                             .viscosity = 1e-6,
                             .smagorinsky = TXF_SMAGORINSKY,
                             .wall_roughness = 1e-3,
                             .ground_roughness = 0.05};
    txf_solver *solver = solver_for(&setup, *state, usual_storage(*state));
    MUST(txf_flow_set(solver->flow, log_law, &setup.ground_roughness, &problem));
    double before[4], after[4], stress = 0;
    advance(solver, 4);
    add_up(solver, before);
    for (int step = 0; step < 40; step++) { // the mixing above the lowest cell takes nothing
        cell_state *lowest = state_of(solver);
        stress += log_law_stress((double)lowest->velocity[0], 0.5, setup.ground_roughness);
        free(lowest);
        advance(solver, 1);
    }
    add_up(solver, after);
    assert_near((before[0] - after[0]) / 16 / stress, 1, 0.02);
    txf_solver_destroy(solver);
}

static bool diagonal_slabs(const void *geometry, txf_box box, uint8_t *solid, txf_error *error) {
    TXF_EACH_CELL(cell, box) *solid++ = (cell[1] - cell[0] + 24) % 24 < 6;
    return true;
}

static void the_steps_of_a_diagonal_wall_are_no_roughness(void **state) {
    txf_setup setup = {.cells = {24, 24, 1},
                       .voxelize = diagonal_slabs,
                       .viscosity = 1e-6,
                       .smagorinsky = TXF_SMAGORINSKY,
                       .wall_roughness = 1e-3};
    double loss[4], area = 2 * 24 * M_SQRT2;
    loss_of(&setup, "cpu", vector(0.03F, 0.03F, 0), loss);
    assert_near(hypot(loss[0], loss[1]) / (area * log_law_stress(0.03 * M_SQRT2, 0.5, 1e-3)), 1, 0.25);
    assert_near(loss[3], 0, 1e-6); // and no air goes through it
}

// With no other wall, all the momentum that the fluid loses goes to the solid.
static void the_force_on_solids_is_what_the_fluid_loses(void **state) {
    device_for(*state);
    txf_model *model = model_from("{domain: {cells: [19, 13, 11], cell: 1, centre: [0, 0]}, faces: {x: "
                                  "periodic, y: periodic, z: periodic},"
                                  " geometry: [{sphere: {centre: [0, 0, 5], radius: 3.3}}, {box: {min: [6, "
                                  "-9, 0], max: [12, -3, 4]}}], time: {duration: 1}}");
    txf_setup *setup = &model->setup;
    setup->viscosity = 1e-4;
    setup->wall_roughness = 1e-2;
    setup->force_stride = 1;
    txf_solver *solver = solver_for(setup, *state, usual_storage(*state));
    MUST(txf_flow_set(solver->flow, uniform, &(Vector){0.05F, -0.03F, 0.02F}, &problem));
    double before[4], after[4];
    advance(solver, 5);
    add_up(solver, before);
    advance(solver, 30);
    add_up(solver, after);
    for (size_t axis = 0; axis < 3; axis++)
        assert_near(30 * txf_series_mean(txf_forces_series(solver->forces), axis, 5, 35) /
                        (before[axis] - after[axis]),
                    1, 1e-4);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

static void the_domains_walls_bear_no_part_of_it(void **state) {
    txf_model *model =
        model_from("{domain: {cells: [40, 6, 6], cell: 1, centre: [0, 0]}, faces: {x: periodic},"
                   " geometry: [{box: {min: [0, -9, 0], max: [2, 9, 9]}}], time: {duration: 1}}");
    model->setup.force_stride = 1;
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    MUST(txf_flow_set(solver->flow, uniform, &(Vector){0.03F, 0, 0}, &problem));
    MUST(txf_forces_sample(solver->forces, &problem) && txf_solver_check(solver, &problem));
    // Each link to a solid gives 2 w (c . u) / cs^2. Those that slant into a wall of the duct are not the
    // plate's.
    const double *force = txf_forces_series(solver->forces)->values, links = 36 / 18.0 + (4 * 36 - 24) / 36.0;
    assert_near(force[0], 2 * 6 * links * 0.03, 1e-5);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(a_wall_takes_the_stress_of_the_log_law),
        ON_EACH_BACKEND(the_ground_takes_the_stress_of_the_log_law),
        cmocka_unit_test(the_steps_of_a_diagonal_wall_are_no_roughness),
        ON_EACH_BACKEND(the_force_on_solids_is_what_the_fluid_loses),
        cmocka_unit_test(the_domains_walls_bear_no_part_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
