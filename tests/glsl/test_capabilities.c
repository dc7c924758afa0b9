// The GL back ends on a driver that offers less, made by masking the table of capabilities.
#include "glsl/atlas.h"
#include "glsl/context.h"
#include "tests/support/agreement.h"

static txf_gl_capabilities *masked, whole;

static txf_gl_capabilities *mask(const char *backend) {
    masked = &((txf_gl *)device_for(backend)->state)->caps;
    whole = *masked;
    return masked;
}

static int unmask(void **state) {
    if (masked) *masked = whole;
    masked = NULL;
    return 0;
}

static txf_atlas atlas_of(const char *yaml) {
    txf_model *model = model_from(yaml);
    txf_domain domain = txf_setup_domain(&model->setup);
    txf_layout layout = txf_halo_layout(&txf_single_rank, &domain, 1, 1);
    txf_model_destroy(model);
    return txf_atlas_arrange(masked, &layout);
}

static void slices_lie_side_by_side_in_small_textures(void **state) {
    mask(*state)->texture_size = 160;
    assert_int_equal(atlas_of(STIRRED_BOX).columns, 2);
    assert_agreement(STIRRED_BOX, *state, TXF_POPULATIONS);
}

static void a_field_beyond_the_largest_texture_is_refused(void **state) {
    int side = mask(*state)->texture_size; // a smaller slice would be folded
    txf_layout layout = {.box = txf_box_of_size(side + 1, side, 1), .channels = 1};
    assert_true(isinf(txf_layout_bytes(device_for(*state), &layout)));
    assert_null(txf_field_create(device_for(*state), &layout, &problem));
    assert_problem(TXF_NO_DEVICE, "cannot hold");
}

static void a_town_lies_on_three_pages(void **state) {
    mask(*state)->texture_size = 150;
    assert_int_equal(atlas_of(OPEN_TOWN).pages, 3);
    assert_agreement(OPEN_TOWN, *state, usual_storage(*state));
}

static void pages_wrap_around(void **state) {
    const char *column = "domain: {cells: [13, 11, 29], cell: 1, centre: [0, 0]}\n"
                         "geometry: [{sphere: {centre: [1, 0, 27], radius: 3}}]\n"
                         "fluid: {viscosity: 0.05, acceleration: [0.004, 0, 0.02]}\n"
                         "faces: {x: periodic, z: periodic}\n"
                         "sources: [{position: [-3, 1, 27.5], rate: 1}]\n"
                         "probes: [{position: [-3, 1, 0.2]}, {position: [-3, 1, 10]}]\n"
                         "time: {spin_up: none, duration: 200, average_from: 1}\n";
    mask(*state)->texture_size = 56;
    assert_int_equal(atlas_of(column).pages, 3);
    assert_agreement(column, *state, usual_storage(*state));
}

static void nested_levels_lie_on_several_pages(void **state) {
    mask(*state)->texture_size = 44;
    assert_true(atlas_of(NESTED_CHANNEL).pages > 1);
    assert_agreement(NESTED_CHANNEL, *state, usual_storage(*state));
}

static void it_runs_with_the_least_of_everything(void **state) {
    txf_gl_capabilities *caps = mask(*state);
    caps->draw_buffers = 1;
    caps->texture_barrier = NULL;
    caps->fences = caps->pixel_buffers = caps->narrow_textures = false;
    assert_agreement(STIRRED_BOX, *state, TXF_MOMENTS);
    caps->texture_size = 150;
    assert_agreement(OPEN_TOWN, *state, TXF_POPULATIONS);
}

static void a_transfer_needs_no_fences_pixel_buffers_or_narrow_textures(void **state) {
    txf_gl_capabilities *caps = mask(*state);
    txf_layout layout = {.box = txf_box_of_size(6, 16, 3), .channels = 1};
    for (int offered = 0; offered < 8; offered++) {
        caps->fences = offered & 1;
        caps->pixel_buffers = offered & 2;
        caps->narrow_textures = offered & 4;
        txf_field *field = txf_field_create(device_for(*state), &layout, &problem);
        txf_transfer *transfer = field ? txf_transfer_create(field, NULL, &problem) : NULL;
        MUST(transfer);
        float *values = txf_transfer_values(transfer);
        for (size_t i = 0; i < txf_box_cells(layout.box); i++) values[i] = (float)i - 9.5F;
        MUST(txf_transfer_write(transfer, &problem) && txf_device_finish(field->device, &problem));
        for (size_t i = 0; i < txf_box_cells(layout.box); i++) values[i] = 0;
        MUST(txf_transfer_read(transfer, &problem) && txf_transfer_arrived(transfer, true, &problem));
        for (size_t i = 0; i < txf_box_cells(layout.box); i++) assert_true(values[i] == (float)i - 9.5F);
        txf_transfer_destroy(transfer);
        txf_field_destroy(field);
    }
}

int main(void) {
    struct CMUnitTest tests[] = {
        ON("fragment", slices_lie_side_by_side_in_small_textures),
        ON("fragment", a_field_beyond_the_largest_texture_is_refused),
        ON("fragment", a_town_lies_on_three_pages),
        ON("compute", a_town_lies_on_three_pages),
        ON("fragment", nested_levels_lie_on_several_pages),
        ON("compute", nested_levels_lie_on_several_pages),
        ON("fragment", pages_wrap_around),
        ON("compute", pages_wrap_around),
        ON("fragment", it_runs_with_the_least_of_everything),
        ON("fragment", a_transfer_needs_no_fences_pixel_buffers_or_narrow_textures),
    };
    for (int i = 0; i < TXF_COUNT(tests); i++) tests[i].teardown_func = unmask;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
