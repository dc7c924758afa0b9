// The public API, through its header alone.
#include "tests/support/support.h"

static const char SHIFT[] =
    "FN void kernel(Cell cell, Parameters p) { store(cell, 0, p.gain * load(cell, A, 0, 0, 1, 0)); }";

static txf_context *context_for(const char *backend) {
    device_for(backend); // or the test is skipped
    txf_context *context = txf_context_open(backend, NULL, &problem);
    MUST(context);
    assert_string_equal(txf_context_backend(context), backend);
    return context;
}

// Two contexts take turns, and the lattice is longer than one run of a reduction.
static void fields_are_written_computed_read_and_reduced(void **state) {
    enum { WIDE = 3, LONG = 300, CELLS = WIDE * LONG };
    txf_context *contexts[] = {context_for(*state), context_for(*state)};
    txf_lattice *lattices[2];
    float values[CELLS];
    for (int i = 0; i < CELLS; i++) values[i] = (float)i;
    for (int k = 0; k < 2; k++) {
        lattices[k] = txf_lattice_create(contexts[k], WIDE, LONG, 1, &problem);
        txf_lattice_add_field(lattices[k], "a", 1, 1, NULL, &problem);
        txf_lattice_set_parameter(lattices[k], "gain", 1, &problem);
        MUST(txf_lattice_add_kernel(lattices[k], "shift", SHIFT, "a", &problem) == 0);
        txf_lattice_set_parameter(lattices[k], "later", 5, &problem);
        txf_lattice_run(lattices[k], 0, &problem);
        txf_lattice_write(lattices[k], "a", values, CELLS, &problem); // which must renew the ghosts
        txf_lattice_set_parameter(lattices[k], "gain", k ? -2 : 1, &problem);
    }
    for (int k = 0; k < 2; k++)
        MUST(txf_lattice_exchange(lattices[k], "a", &problem) && txf_lattice_run(lattices[k], 0, &problem));
    txf_totals totals;
    MUST(txf_lattice_read(lattices[0], "a", values, CELLS, &problem) &&
         txf_lattice_reduce(lattices[1], "a", 0, &totals, &problem));
    for (int i = 0; i < CELLS; i++) assert_true(values[i] == (float)((i + WIDE) % CELLS));
    assert_true(totals.sum == -CELLS * (CELLS - 1) && totals.least == -2 * (CELLS - 1) &&
                totals.greatest == 0);
    int first[3], cells[3];
    assert_int_equal(txf_lattice_block(lattices[0], first, cells), CELLS);
    for (int k = 0; k < 2; k++) {
        MUST(txf_context_finish(contexts[k], &problem));
        txf_lattice_destroy(lattices[k]);
        txf_context_close(contexts[k]);
    }
}

static void the_first_mistake_is_kept_and_can_be_mended(void **state) {
    txf_lattice *none = txf_lattice_create(txf_context_open("fragmnet", NULL, &problem), 4, 4, 4, &problem);
    assert_false(
        txf_lattice_run(none, txf_lattice_add_kernel(none, "shift", SHIFT, "a", &problem), &problem));
    assert_problem(TXF_BAD_INPUT, "did you mean 'fragment'");

    txf_context *context = context_for("cpu");
    assert_null(txf_lattice_create(context, 4, -1, 4, &problem));
    assert_problem(TXF_BAD_INPUT, "along y");
    txf_lattice *lattice = txf_lattice_create(context, 4, 4, 4, &problem);
    MUST(txf_lattice_add_field(lattice, "a", 1, 1, NULL, &problem));
    assert_false(txf_lattice_add_field(lattice, "a", 1, 1, NULL, &problem));
    assert_problem(TXF_BAD_INPUT, "already");
    assert_false(txf_lattice_read(lattice, "a", (float[8]){0}, 8, &problem));
    assert_problem(TXF_BAD_INPUT, "64 values");
    assert_false(txf_lattice_reduce(lattice, "a", 1, &(txf_totals){0}, &problem));
    assert_problem(TXF_BAD_INPUT, "no channel 1");
    assert_int_equal(txf_lattice_add_kernel(lattice, "shift", SHIFT, "a", &problem), -1);
    assert_problem(TXF_BAD_INPUT, "shift:1");
    assert_false(txf_lattice_run(lattice, 0, &problem));
    assert_problem(TXF_BAD_INPUT, "no kernel");
    txf_lattice_set_parameter(lattice, "gain", 1, &problem);
    MUST(txf_lattice_run(lattice, txf_lattice_add_kernel(lattice, "shift", SHIFT, "a", &problem), &problem));
    txf_lattice_destroy(lattice);
    txf_context_close(context);
}

static void a_case_is_stepped_and_sampled_in_si_units(void **state) {
    const char *path =
        scratch_file("stream.yaml", "domain: {cells: [24, 8, 8], cell: 2 m, centre: [0, 0]}\n"
                                    "wind: {speed: 1, from: S, profile: uniform}\nfaces: {z: slip}\n"
                                    "sources: [{position: [0, -10, 8], rate: 1 g/s}]\ntime: {duration: 1}\n");
    txf_context *context = context_for(*state);
    txf_simulation *simulation =
        txf_simulation_load(context, path, (const char *[]){"wind.speed=3 m/s", NULL}, &problem);
    txf_sample up, down;
    txf_simulation_step(simulation, 400, &problem);
    txf_simulation_sample(simulation, 0, -20, 8, &up, &problem);
    MUST(txf_simulation_sample(simulation, 0, 0, 8, &down, &problem));
    assert_near(txf_simulation_time(simulation), 400 * txf_simulation_time_step(simulation), 1e-9);
    assert_near(down.velocity[1], 3, 0.01);
    assert_near(down.velocity[0], 0, 0.01);
    assert_near(down.concentration, 1e-3 / (3 * 4 * 4), 1e-6); // the source lies between four rows of cells
    assert_true(up.concentration == 0);
    assert_false(txf_simulation_sample(simulation, 99, 0, 8, &up, &problem));
    assert_problem(TXF_BAD_INPUT, "outside the domain");
    assert_null(txf_simulation_warning(simulation, 99));
    txf_simulation_destroy(simulation);
    txf_context_close(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(fields_are_written_computed_read_and_reduced),
        cmocka_unit_test(the_first_mistake_is_kept_and_can_be_mended),
        ON_EACH_BACKEND(a_case_is_stepped_and_sampled_in_si_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
