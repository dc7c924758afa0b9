// The plume: its accuracy, its budget, and what it must never do.
#include <stdlib.h>

#include "core/base/hash.h"
#include "tests/support/support.h"

// Puts a concentration into the domain at the start.
static void release(txf_solver *solver, const float *values) {
    txf_plume_history history = {.begun = true};
    for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++) history.released += (double)values[i];
    MUST(txf_field_write(txf_plume_concentration(solver->plumes[0]), solver->subdomain.block, values,
                         &problem) &&
         txf_plume_restart(solver->plumes[0], &history, &problem));
}

static Moments uniform(const void *velocity, const int cell[3]) {
    return boosted(at_rest(), *(const Vector *)velocity);
}

static void assert_budget_closes(const txf_solver *solver) {
    txf_budget budget;
    MUST(txf_plume_budget(solver->plumes[0], &budget, &problem));
    assert_near((budget.in_domain + budget.left) / budget.released, 1, 1e-5);
}

// The peak of a Gaussian puff, four cells wide, over the exact one after it has travelled 40 cells.
static double puff_peak(Vector velocity, double diffusivity) {
    enum { SIZE = 32, STEPS = 600 };
    const double sigma = 4;
    txf_setup setup = {.cells = {SIZE, SIZE, SIZE},
                       .viscosity = 0.01,
                       .scalars[0].diffusivity = diffusivity,
                       .plume_stride = 4};
    txf_solver *solver = solver_for(&setup, "cpu", TXF_POPULATIONS);
    float *puff = txf_allocate(txf_box_cells(solver->subdomain.block), sizeof *puff, &problem), *next = puff;
    TXF_EACH_CELL(cell, solver->subdomain.block)
    *next++ = (float)exp(-(pow(cell[0] - 16, 2) + pow(cell[1] - 16, 2) + pow(cell[2] - 16, 2)) /
                         (2 * sigma * sigma));
    MUST(txf_flow_set(solver->flow, uniform, &velocity, &problem));
    release(solver, puff);
    free(puff);
    advance(solver, STEPS);
    assert_budget_closes(solver);

    const float travel[] = {velocity.x * STEPS, velocity.y * STEPS, velocity.z * STEPS};
    int centre[3];
    for (int axis = 0; axis < 3; axis++) centre[axis] = (16 + (int)lroundf(travel[axis]) + 2 * SIZE) % SIZE;
    cell_state *cells = state_of(solver);
    double peak = (double)cells[txf_box_index(solver->subdomain.block, centre)].concentration;
    free(cells);
    txf_solver_destroy(solver);
    return peak * pow(1 + 2 * diffusivity * STEPS / (sigma * sigma), 1.5);
}

static void a_puff_keeps_its_peak(void **state) {
    assert_near(puff_peak(vector(40 / 600.0F, 0, 0), 0), 1, 0.1);
    assert_near(puff_peak(vector(28 / 600.0F, -28 / 600.0F, 0), 0), 1, 0.1);
    assert_near(puff_peak(vector(-23 / 600.0F, 23 / 600.0F, 23 / 600.0F), 0), 1, 0.1);
    assert_near(puff_peak(vector(0, 0, 40 / 600.0F), 0.005), 1, 0.1);
}

static void a_sharp_edge_hardly_overshoots(void **state) {
    txf_setup setup = {.cells = {64, 1, 1}, .viscosity = 0.01, .plume_stride = 4};
    txf_solver *solver = solver_for(&setup, "cpu", TXF_POPULATIONS);
    float slab[64] = {0};
    for (int x = 10; x < 30; x++) slab[x] = 1;
    MUST(txf_flow_set(solver->flow, uniform, &(Vector){0.05F, 0, 0}, &problem));
    release(solver, slab);
    advance(solver, 400);
    cell_state *cells = state_of(solver);
    double highest = 0;
    for (int x = 0; x < 64; x++) highest = fmax(highest, (double)cells[x].concentration);
    assert_near(highest, 1, 0.05);
    assert_near((double)cells[40].concentration, 1, 0.01);
    free(cells);
    txf_solver_destroy(solver);
}

static Moments gusts(const void *context, const int cell[3]) {
    uint64_t seed = txf_box_index(txf_box_grow(txf_box_of_size(16, 16, 16), 1), cell);
    float u[3];
    for (int axis = 0; axis < 3; axis++) u[axis] = (float)(0.5 * txf_random(&seed) - 0.25);
    return boosted(at_rest(), vector(u[0], u[1], u[2]));
}

static void it_stays_positive_and_whole_far_beyond_its_time_step(void **state) {
    txf_setup setup = {
        .cells = {16, 16, 16}, .viscosity = 0.1, .scalars[0].diffusivity = 0.1, .plume_stride = 4};
    txf_solver *solver = solver_for(&setup, "cpu", TXF_POPULATIONS);
    static float spikes[16 * 16 * 16];
    for (uint64_t i = 0, seed = 7; i < TXF_COUNT(spikes); i++) spikes[i] = (float)pow(txf_random(&seed), 20);
    release(solver, spikes);
    for (int round = 0; round < 20; round++) {
        MUST(txf_flow_set(solver->flow, gusts, NULL, &problem));
        advance(solver, 4);
    }
    assert_budget_closes(solver); // which it would not, had the kernel's floor at zero been needed
    txf_solver_destroy(solver);
}

static void it_never_passes_a_wall(void **state) {
    txf_model *model = model_from("{domain: {cells: [12, 9, 6], cell: 1, centre: [0, 0]}, geometry: [{box: "
                                  "{min: [1, -9, 0], max: [2, 9, 9]}}],"
                                  " fluid: {viscosity: 0.1}, tracer: {diffusivity: 0.5}, faces: {y_min: "
                                  "slip, z_max: {wall: {velocity: [1, 0, 0]}}},"
                                  " sources: [{position: [0.9, 0, 0], rate: 1}], time: {duration: 1}}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    advance(solver, 400);
    cell_state *cells = state_of(solver), *found = cells;
    TXF_EACH_CELL(cell, solver->subdomain.block) assert_int_equal(found++->concentration > 0, cell[0] < 7);
    assert_budget_closes(solver);
    free(cells);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

// The lattice's density varies by about 1% here, and a concentration goes with it.
static void a_gas_that_is_evenly_mixed_stays_so_around_a_building(void **state) {
    static const char CASE[] = "{domain: {cells: [16, 12, 8], cell: 1, centre: [0, 0]}, faces: {x: periodic, "
                               "y: periodic}, wind: {speed: 3},"
                               " geometry: [{box: {min: [-4, -2, 0], max: [0, 2, 4]}}, {cylinder: {base: [4, "
                               "3, 0], radius: 2.3, height: 3}}],"
                               " fluid: {acceleration: [0.2, 0.05, 0]}, time: {duration: 20},"
                               " sources: [{box: {min: [-8, -6, 0], max: [8, 6, 8]}, mass: 1, start: 10}]}";
    txf_model *model = model_from(CASE);
    for (txf_storage storage = TXF_POPULATIONS; storage <= TXF_MOMENTS; storage++) {
        txf_solver *solver = solver_for(&model->setup, "cpu", storage);
        advance(solver, model->steps);
        cell_state *cells = state_of(solver);
        double least = INFINITY, most = 0;
        for (size_t i = 0; i < txf_box_cells(solver->subdomain.block); i++) {
            if (cells[i].concentration > 0) least = fmin(least, (double)cells[i].concentration);
            most = fmax(most, (double)cells[i].concentration);
        }
        assert_near(least / most, 1, 0.03);
        free(cells);
        txf_solver_destroy(solver);
    }
    txf_model_destroy(model);
}

static void a_source_gives_its_rate_between_its_start_and_end(void **state) {
    txf_model *model =
        model_from("{domain: {cells: [20, 8, 8], cell: 2}, wind: {speed: 4}, time: {duration: 30},"
                   " sources: [{position: [5, 1, 7], rate: 3 g/s, start: 1.01, end: 7.77}, {position: [0, 0, "
                   "3], rate: 1 g/s, start: 29}]}");
    txf_solver *solver = solver_for(&model->setup, "cpu", TXF_POPULATIONS);
    advance(solver, model->steps);
    txf_budget budget;
    MUST(txf_plume_budget(solver->plumes[0], &budget, &problem));
    assert_near(8 * budget.released, 0.003 * 6.76 + 0.001, 1e-12);
    assert_near(8 * budget.in_domain, 0.001, 1e-5); // the first cloud has blown away
    assert_budget_closes(solver);
    txf_solver_destroy(solver);
    txf_model_destroy(model);
}

// In a uniform stream the subgrid model mixes nothing. The log law's diffusivity at the top of the lowest
// cell is 0.4 u* (1 + z0) / 0.7, of which the near-wall model has the share 0.8.
static void unresolved_eddies_lift_it_off_the_ground(void **state) {
    const double roughness = 0.01, friction_velocity = 0.4 * 0.05 / log1p(1 / roughness);
    txf_setup setup = {.cells = {1, 1, 12},
                       .boundaries[2] = {{.kind = TXF_WALL}, {.kind = TXF_SLIP}},
                       .viscosity = 1e-6,
                       .smagorinsky = TXF_SMAGORINSKY,
                       .wall_roughness = roughness,
                       .ground_roughness = roughness,
                       .plume_stride = 1};
    txf_solver *solver = solver_for(&setup, "cpu", TXF_POPULATIONS);
    MUST(txf_flow_set(solver->flow, uniform, &(Vector){0.05F, 0, 0}, &problem));
    release(solver, (float[12]){1});
    advance(solver, 1);
    cell_state *cells = state_of(solver);
    assert_near((double)cells[1].concentration / (0.8 * 0.4 * friction_velocity / 0.7), 1, 0.1);
    assert_budget_closes(solver);
    free(cells);
    txf_solver_destroy(solver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_puff_keeps_its_peak),
        cmocka_unit_test(a_sharp_edge_hardly_overshoots),
        cmocka_unit_test(it_stays_positive_and_whole_far_beyond_its_time_step),
        cmocka_unit_test(it_never_passes_a_wall),
        cmocka_unit_test(a_gas_that_is_evenly_mixed_stays_so_around_a_building),
        cmocka_unit_test(unresolved_eddies_lift_it_off_the_ground),
        cmocka_unit_test(a_source_gives_its_rate_between_its_start_and_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
