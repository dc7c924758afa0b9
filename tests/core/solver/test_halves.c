// The flow in fp16, against the same in fp32.
#include <stdlib.h>

#include "core/base/embedded.h"
#include "core/base/half.h"
#include "core/device/backend.h"
#include "core/device/self_test.h"
#include "tests/support/rounding.h"

static void every_half_converts_both_ways_and_ties_go_to_even(void **state) {
    for (unsigned bits = 0; bits < 0x7bff; bits++) {
        float value = txf_half_value((uint16_t)bits),
              tie = (value + txf_half_value((uint16_t)(bits + 1))) / 2;
        assert_int_equal(txf_half_from(-value), bits | 0x8000);
        assert_int_equal(txf_half_from(nextafterf(tie, 0)), bits);
        assert_int_equal(txf_half_from(tie), bits + bits % 2);
    }
    assert_true(txf_half_value(0x3c00) == 1 && txf_half_value(1) == 0x1p-24F &&
                txf_half_value(0x7bff) == 65504);
    assert_true(isinf(txf_half_value(txf_half_from(7e4F))) && isnan(txf_half_value(txf_half_from(NAN))));
}

static void rounding_is_fair(void **state) { assert_fair_rounding(*state); }

static const txf_backend *real;

static bool read_17_bits(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    bool ok = real->plane_read(field, plane, box, data, error);
    for (size_t i = 0; i < txf_box_cells(box); i++) ((uint32_t *)data)[i] &= ~0x7fU;
    return ok;
}

static void the_self_test_catches_floats_of_24_bits(void **state) {
    txf_device *device = device_for("cpu");
    MUST(txf_self_test(device, TXF_FLOAT32, &problem));
    real = device->adapter.backend;
    txf_backend coarse = *real;
    coarse.plane_read = read_17_bits;
    device->adapter.backend = &coarse;
    txf_self_test(device, TXF_FLOAT32, &problem);
    device->adapter.backend = real;
    assert_problem(TXF_NO_DEVICE, "not exact enough for fp32");
}

// The relative L2 difference in velocity, from fp32 on the cpu.
static double difference(const txf_setup *setup, txf_flow_start *start, int64_t steps, const char *backend,
                         txf_storage storage) {
    txf_solver *solvers[] = {solver_in(TXF_FLOAT16, setup, backend, storage),
                             solver_for(setup, "cpu", storage)};
    cell_state *cells[2];
    for (int i = 0; i < 2; i++) {
        if (start) MUST(txf_flow_set(solvers[i]->flow, start, setup, &problem));
        advance(solvers[i], steps);
        cells[i] = state_of(solvers[i]);
    }
    double wrong = 0, whole = 0;
    for (size_t i = 0; i < txf_box_cells(solvers[0]->subdomain.block); i++)
        for (int axis = 0; axis < 3; axis++) {
            wrong += pow((double)(cells[0][i].velocity[axis] - cells[1][i].velocity[axis]), 2);
            whole += pow((double)cells[1][i].velocity[axis], 2);
        }
    for (int i = 0; i < 2; i++) {
        free(cells[i]);
        txf_solver_destroy(solvers[i]);
    }
    return sqrt(wrong / whole);
}

static Moments shear_wave(const void *context, const int cell[3]) {
    return boosted(at_rest(), vector((float)(0.05 * sin(2 * M_PI * (cell[1] + 0.5) / 64)), 0, 0));
}

// It loses a ten-thousandth of itself a step, which rounding to the nearest half would mostly undo.
static void a_shear_wave_decays_as_in_fp32(void **state) {
    txf_setup setup = {.cells = {8, 64, 4}, .viscosity = 0.01};
    assert_below(difference(&setup, shear_wave, 3000, *state, usual_storage(*state)), 0.005);
}

static void the_cavity_is_as_in_fp32(void **state) {
    device_for(*state);
    txf_model *model = model_from(txf_embedded_find("docs/examples/cavity.yaml")->start);
    model->setup.mean_stride = model->setup.probe_count = 0;
    int64_t steps = txf_device_adapter(device_for(*state))->is_gpu ? model->steps : model->steps / 4;
    assert_below(difference(&model->setup, NULL, steps, *state, usual_storage(*state)), 0.005);
    txf_model_destroy(model);
}

static void moments_take_at_most_86_or_46_bytes_a_cell(void **state) {
    txf_setup setup = {.cells = {480, 400, 80},
                       .boundaries = {{{.kind = TXF_WALL}, {.kind = TXF_WALL}},
                                      {{.kind = TXF_WALL}, {.kind = TXF_WALL}},
                                      {{.kind = TXF_WALL}, {.kind = TXF_WALL}}}};
    txf_subdomain subdomain = txf_subdomain_make(&setup, &txf_single_rank, device_for(*state), TXF_MOMENTS);
    double cells = (double)txf_box_cells(txf_box_grow(subdomain.block, 1));
    assert_below(txf_flow_bytes(&subdomain) / cells, 86);
    subdomain.precision = TXF_FLOAT16;
    assert_below(txf_flow_bytes(&subdomain) / cells, 46);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_converts_both_ways_and_ties_go_to_even),
        cmocka_unit_test(the_self_test_catches_floats_of_24_bits),
        ON_EACH_GPU_BACKEND(rounding_is_fair),
        ON_EACH_GPU_BACKEND(a_shear_wave_decays_as_in_fp32),
        ON_EACH_GPU_BACKEND(the_cavity_is_as_in_fp32),
        ON_EACH_GPU_BACKEND(moments_take_at_most_86_or_46_bytes_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
