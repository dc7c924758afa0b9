// Fields, kernels and ghosts behave alike on every back end.
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/cpu/cpu.h"
#include "core/device/backend.h"
#include "tests/support/support.h"
#include "tools/library/backends.h"

// A value that tells where it belongs, and fits in 8 bits.
static float label(const int cell[3], int channel) {
    return (float)(txf_mix((uint64_t)(((cell[2] + 9) * 100 + cell[1] + 9) * 100 + cell[0] + 9) * 32 +
                           (uint64_t)channel) %
                   255);
}

static void write_labels(txf_field *field, txf_box box) {
    int channels = txf_field_layout(field)->channels;
    float *values = calloc(txf_box_cells(box) * (size_t)channels, sizeof *values), *next = values;
    TXF_EACH_CELL(cell, box) for (int i = 0; i < channels; i++) *next++ = label(cell, i);
    MUST(txf_field_write(field, box, values, &problem));
    free(values);
}

static txf_field *field_on(const char *backend, txf_layout layout) {
    txf_field *field = txf_field_create(device_for(backend), &layout, &problem);
    MUST(field);
    return field;
}

static void a_box_comes_back_as_it_was_written(void **state) {
    const txf_box own = {{3, -2, 5}, {16, 5, 8}}, written = {{2, 0, 6}, {15, 7, 10}};
    for (int channels = 1; channels <= TXF_MAX_CHANNELS; channels++) {
        txf_format format = (txf_format)(channels % 3);
        if (format == TXF_FLOAT16 && !txf_device_stores_halves(device_for(*state))) format = TXF_FLOAT32;
        txf_layout layout = {.box = own,
                             .ghost = 2,
                             .channels = channels,
                             .format = format,
                             .interleaved = channels % 2 || channels == 10};
        txf_field *field = field_on(*state, layout);
        MUST(txf_field_fill(field, 7, &problem));
        write_labels(field, written);
        txf_box extent = txf_layout_extent(&layout);
        float *values = txf_field_fetch(field, extent, &problem), *next = values;
        MUST(values);
        TXF_EACH_CELL(cell, extent)
        for (int i = 0; i < channels; i++)
            assert_true(*next++ == (txf_box_holds(written, cell) ? label(cell, i) : 7));
        free(values);
        txf_field_destroy(field);
    }
}

static void a_kernel_writes_its_region_and_leaves_nan_elsewhere(void **state) {
    txf_layout layout = {.box = {{1, 2, 3}, {71, 13, 8}}, .ghost = 1, .channels = 7, .interleaved = true};
    txf_box extent = txf_layout_extent(&layout);
    txf_field *from = field_on(*state, layout), *to = field_on(*state, layout);
    write_labels(from, extent);
    txf_kernel_options options = {
        .name = "copy", .inputs = {from}, .output = to, .parameter_bytes = sizeof(Factor)};
    txf_kernel *copy = txf_kernel_create(device_for(*state), &options, &problem);
    txf_region region = {3, {{{0, 1, 2}, {1, 14, 9}}, {{5, 5, 5}, {5, 9, 9}}, {{3, 4, 4}, {72, 11, 7}}}};
    MUST(copy && txf_kernel_run(copy, &(txf_launch){{from}, to, region, &(Factor){-2}, 0}, &problem));

    float *values = txf_field_fetch(to, extent, &problem), *next = values;
    MUST(values);
    TXF_EACH_CELL(cell, extent) {
        bool inside = txf_box_holds(region.boxes[0], cell) || txf_box_holds(region.boxes[2], cell);
        for (int i = 0; i < layout.channels; i++, next++)
            assert_true(inside ? *next == -2 * label(cell, i) : isnan(*next));
    }
    free(values);

    assert_false(txf_kernel_run(
        copy, &(txf_launch){{from}, to, txf_region_of(txf_box_grow(extent, 1)), &(Factor){1}, 0}, &problem));
    assert_problem(TXF_FAILED, "outside its output");
    assert_false(txf_kernel_run(copy, &(txf_launch){{NULL}, to, region, &(Factor){1}, 0}, &problem));
    assert_problem(TXF_FAILED, "other fields");
    txf_kernel_destroy(copy);
    txf_field_destroy(to);
    txf_field_destroy(from);
}

// With no flow, a step of the plume only diffuses: each cell gains a share of its six neighbours' excess.
static void loads_wrap_even_one_cell_across(void **state) {
    const txf_domain domain = {txf_box_of_size(7, 1, 3), .periodic = {true, true, true}};
    txf_layout tracer = txf_halo_layout(&txf_single_rank, &domain, 2, 1),
               still = txf_halo_layout(&txf_single_rank, &domain, 2, 4);
    txf_field *from = field_on(*state, tracer), *to = field_on(*state, tracer),
              *carrier = field_on(*state, still);
    float diffusion[7 * 3][4] = {0};
    for (int i = 0; i < TXF_COUNT(diffusion); i++) diffusion[i][3] = 0.125F;
    write_labels(from, domain.box);
    txf_kernel_options options = {
        .name = "advect", .inputs = {from, carrier}, .output = to, .parameter_bytes = sizeof(ScalarStep)};
    txf_kernel *kernel = txf_kernel_create(device_for(*state), &options, &problem);
    MUST(kernel && txf_field_write(carrier, domain.box, diffusion[0], &problem) &&
         txf_kernel_run(kernel,
                        &(txf_launch){{from, carrier}, to, txf_region_of(domain.box), &(ScalarStep){0}, 0},
                        &problem));
    float *values = txf_field_fetch(to, domain.box, &problem), *next = values;
    MUST(values);
    TXF_EACH_CELL(cell, domain.box) {
        float around = 0;
        for (int way = -1; way <= 1; way += 2)
            around += label((int[]){(cell[0] + way + 7) % 7, 0, cell[2]}, 0) +
                      label((int[]){cell[0], 0, (cell[2] + way + 3) % 3}, 0);
        assert_near((double)*next++, (double)(label(cell, 0) / 2 + around / 8), 1e-4);
    }
    free(values);
    txf_kernel_destroy(kernel);
    txf_field_destroy(carrier);
    txf_field_destroy(to);
    txf_field_destroy(from);
}

static void a_named_device_is_never_replaced(void **state) {
    assert_null(txf_device_choose(txf_backends, "auto", "99", 0, &problem));
    assert_problem(TXF_NO_DEVICE, "no device '99'");
    assert_null(txf_device_choose(txf_backends, "cuda", "software", 0, &problem));
    assert_problem(TXF_NO_DEVICE, "no device 'software'");
    assert_null(txf_device_choose(txf_backends, "cdua", NULL, 0, &problem));
    assert_problem(TXF_BAD_INPUT, "did you mean 'cuda'?");
}

static int list_three(txf_adapter *adapters, txf_error *error) {
    for (int slot = 0; slot < 3; slot++) adapters[slot] = (txf_adapter){.slot = slot, .is_gpu = slot != 1};
    return 3;
}

static void ranks_take_the_gpus_in_turn(void **state) {
    txf_backend mock = txf_cpu_backend;
    mock.list = list_three;
    for (int turn = 0; turn < 5; turn++) {
        txf_device *device =
            txf_device_choose((const txf_backend *[]){&mock, NULL}, "auto", NULL, turn, &problem);
        assert_int_equal(txf_device_adapter(device)->slot, turn % 2 ? 2 : 0);
        txf_device_close(device);
    }
}

static bool open_only_the_last(txf_device *device, txf_error *error) {
    return device->adapter.slot == 2 ? txf_cpu_backend.open(device, error)
                                     : txf_fail(error, TXF_NO_DEVICE, "it is busy");
}

static bool open_none(txf_device *device, txf_error *error) {
    return txf_fail(error, TXF_NO_DEVICE, "it is broken");
}

static void auto_goes_on_past_a_failure_and_says_why(void **state) {
    txf_backend broken = {.name = "broken", .list = list_three, .open = open_none}, busy = txf_cpu_backend;
    busy.list = list_three;
    busy.open = open_only_the_last;
    const txf_backend *backends[] = {&broken, &busy, NULL};
    txf_device *device = txf_device_choose(backends, "auto", NULL, 0, &problem);
    MUST(device);
    const txf_adapter *adapter = txf_device_adapter(device);
    assert_true(adapter->backend == &busy && adapter->slot == 2);
    assert_true(strstr(adapter->diagnosis, "it is broken") && strstr(adapter->diagnosis, "it is busy"));
    txf_device_close(device);
    assert_null(txf_device_choose(backends, "broken", NULL, 0, &problem));
    assert_problem(TXF_NO_DEVICE, "it is broken");
}

// A driver that gets this wrong shows it on a busy machine, such as one that runs tests side by side.
static void a_kernel_waits_for_a_fill(void **state) {
    txf_device *device = device_for(*state);
    txf_layout layout = {.box = txf_box_of_size(7, 6, 5), .channels = 1};
    txf_field *from = txf_field_create(device, &layout, &problem),
              *to = txf_field_create(device, &layout, &problem);
    MUST(from && to);
    txf_kernel_options options = {
        .name = "copy", .inputs = {from}, .output = to, .parameter_bytes = sizeof(Factor)};
    txf_kernel *copy = txf_kernel_create(device, &options, &problem);
    txf_launch launch = {
        .inputs = {from}, .output = to, .region = txf_region_of(layout.box), .parameters = &(Factor){1}};
    for (int i = 0; i < 2000; i++) {
        float found = NAN;
        MUST(copy && txf_field_fill(to, -1, &problem) && txf_field_fill(from, (float)i, &problem));
        MUST(txf_kernel_run(copy, &launch, &problem));
        MUST(txf_field_read(to, txf_box_of_size(1, 1, 1), &found, &problem));
        assert_true(found == (float)i);
    }
    txf_kernel_destroy(copy);
    txf_field_destroy(to);
    txf_field_destroy(from);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(a_kernel_waits_for_a_fill),
        ON_EACH_BACKEND(a_box_comes_back_as_it_was_written),
        ON_EACH_BACKEND(a_kernel_writes_its_region_and_leaves_nan_elsewhere),
        ON_EACH_BACKEND(loads_wrap_even_one_cell_across),
        cmocka_unit_test(a_named_device_is_never_replaced),
        cmocka_unit_test(ranks_take_the_gpus_in_turn),
        cmocka_unit_test(auto_goes_on_past_a_failure_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
