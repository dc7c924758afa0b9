// Open faces, slip faces, and the start of the wind.
#include <stdlib.h>

#include "tests/support/support.h"

enum { LENGTH = 200 };

static const double STREAM = 0.05, PULSE = 1e-3;

// A pulse of sound in the middle of a stream, running with it (+1) or against it (-1).
static Moments pulse(const void *direction, const int cell[3]) {
    double r = PULSE * exp(-pow((cell[0] - LENGTH / 2.0) / 6, 2) / 2);
    return with_flow(at_rest(), (float)r,
                     vector((float)(STREAM + *(const int *)direction * (double)SOUND_SPEED * r), 0, 0));
}

static double loudest(const txf_solver *solver) {
    cell_state *cells = state_of(solver);
    double most = 0;
    for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++)
        most = fmax(most, fabs((double)cells[i].density));
    free(cells);
    return most;
}

static void sound_leaves_through_both_ends(void **state) {
    txf_setup setup = {.cells = {LENGTH, 1, 1},
                       .boundaries = {{{.kind = TXF_INFLOW}, {.kind = TXF_OUTFLOW}}},
                       .viscosity = 1e-5,
                       .profile = &STREAM,
                       .heading = {1, 0}};
    for (int direction = -1; direction <= 1; direction += 2) {
        txf_solver *solver = solver_for(&setup, "cpu", TXF_POPULATIONS);
        MUST(txf_flow_set(solver->flow, pulse, &direction, &problem));
        advance(solver, 100);
        assert_above(loudest(solver) / PULSE, 0.8);
        advance(solver, 170);
        assert_below(loudest(solver) / PULSE, 0.05);
        txf_solver_destroy(solver);
    }
}

// The mean density of the domain, in units of the dynamic pressure of the stream: what a pressure wave
// changes.
static double mean_pressure(const txf_solver *solver, double speed) {
    cell_state *cells = state_of(solver);
    double sum = 0;
    for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++) sum += (double)cells[i].density;
    free(cells);
    return sum / (double)txf_box_cells(solver->subdomain.block) / 3 / (0.5 * speed * speed);
}

static void the_wind_starts_without_a_pressure_wave(void **state) {
    // Switching the inflow on would send a wave of 2 c / U, or 17 dynamic pressures.
    txf_model *model = model_from("{domain: {cells: [64, 20, 12], cell: 1, centre: [10, 0]}, geometry: "
                                  "[{box: {min: [-2, -2, 0], max: [2, 2, 4]}}],"
                                  " wind: {speed: 1, profile: uniform}, faces: {z: slip}, time: {duration: "
                                  "1}, output: {maps: none, fields: none}}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    double speed = model->setup.profile[0];
    for (int i = 0; i < 60; i++) {
        advance(solver, 15);
        assert_near(mean_pressure(solver, speed), 0, 0.25);
    }
    cell_state *cells = state_of(solver);
    assert_near((double)cells[txf_box_index(solver->subdomain.block, (int[]){0, 2, 10})].velocity[0] / speed,
                1, 0.01);
    free(cells);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

static void a_wake_may_flow_back_through_the_outflow(void **state) {
    txf_model *model =
        model_from("{domain: {cells: [32, 24, 16], cell: 1, centre: [0, 0]}, geometry: [{box: {min: [8, -5, "
                   "0], max: [12, 5, 9]}}],"
                   " wind: {speed: 5}, time: {duration: 1}, output: {maps: none, fields: none}}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    double backflow = 0;
    for (int i = 0; i < 50; i++) {
        advance(solver, 100);
        cell_state *cells = state_of(solver);
        backflow = fmin(
            backflow, (double)cells[txf_box_index(solver->subdomain.block, (int[]){31, 12, 3})].velocity[0]);
        free(cells);
    }
    assert_below(backflow, -0.005);
    assert_below(solver->report.max_speed, 2.25 * model->setup.profile[15]);
    assert_near(mean_pressure(solver, model->setup.profile[15]), 0, 2);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

static void any_side_face_can_be_the_inflow(void **state) {
    txf_model *model = model_from(
        "{domain: {cells: [5, 30, 4], cell: 1}, wind: {speed: 2, profile: uniform}, time: {duration: 1},"
        " faces: {x: slip, z: slip, y_max: inflow, y_min: outflow}}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_MOMENTS);
    advance(solver, 1000);
    cell_state *cells = state_of(solver);
    for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++)
        assert_near((double)cells[i].velocity[1] * model->speed_unit, -2, 1e-3);
    assert_int_equal(model->c->warnings.count, 1);
    free(cells);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

static cell_state *flow_past_a_block(const char *domain_and_faces) {
    char yaml[512];
    snprintf(yaml, sizeof yaml,
             "{%s, geometry: [{box: {min: [-2, -2, 0], max: [2, 2, 3]}}], wind: {speed: 1, profile: uniform},"
             " fluid: {viscosity: 0.2, collision: bgk}, time: {duration: 1}}",
             domain_and_faces);
    txf_model *model = model_from(yaml);
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    advance(solver, 150);
    cell_state *cells = state_of(solver);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
    return cells;
}

static void a_slip_face_is_a_mirror(void **state) {
    cell_state *whole = flow_past_a_block(
        "domain: {cells: [24, 14, 7], cell: 1, centre: [0, 0]}, faces: {y: periodic, z: slip}");
    cell_state *half = flow_past_a_block(
        "domain: {cells: [24, 7, 7], cell: 1, centre: [0, 3.5]}, faces: {y: slip, z: slip}");
    txf_box box = txf_box_of_size(24, 7, 7);
    TXF_EACH_CELL(cell, box) {
        const cell_state *twin =
            &whole[txf_box_index(txf_box_of_size(24, 14, 7), (int[]){cell[0], cell[1] + 7, cell[2]})];
        for (int axis = 0; axis < 3; axis++)
            assert_near((double)half[txf_box_index(box, cell)].velocity[axis], (double)twin->velocity[axis],
                        1e-6);
    }
    free(half);
    free(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_leaves_through_both_ends),
        cmocka_unit_test(the_wind_starts_without_a_pressure_wave),
        cmocka_unit_test(a_wake_may_flow_back_through_the_outflow),
        cmocka_unit_test(any_side_face_can_be_the_inflow),
        cmocka_unit_test(a_slip_face_is_a_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
