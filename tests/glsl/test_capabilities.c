// The GL back ends on a driver that offers less, made by masking the table of capabilities.
#include "glsl/atlas.h"
#include "glsl/context.h"
#include "tests/support/agreement.h"

static txf_gl_capabilities *capabilities_of(const char *backend) {
    return &((txf_gl *)device_for(backend)->state)->can;
}

static void slices_lie_side_by_side_in_small_textures(void **state) {
    txf_gl_capabilities *can = capabilities_of(*state), whole = *can;
    can->texture_size = 160;
    assert_int_equal(
        txf_atlas_arrange(can, &(txf_layout){.box = txf_box_of_size(33, 17, 7), .ghost = 1}).columns, 2);
    assert_agreement(STIRRED_BOX, *state, TXF_POPULATIONS);
    *can = whole;
}

static void a_field_beyond_the_largest_texture_is_refused(void **state) {
    txf_device *device = device_for(*state);
    txf_layout layout = {.box = txf_box_of_size(capabilities_of(*state)->texture_size + 1, 1, 1),
                         .channels = 1};
    assert_true(isinf(txf_layout_bytes(device, &layout)));
    assert_null(txf_field_create(device, &layout, &problem));
    assert_problem(TXF_NO_DEVICE, "cannot hold");
}

static void it_runs_without_barriers_fences_or_narrow_textures(void **state) {
    txf_gl_capabilities *can = capabilities_of(*state), whole = *can;
    can->texture_barrier = NULL;
    can->fences = can->narrow_textures = false;
    assert_agreement(THIN_CHANNEL, *state, TXF_POPULATIONS);
    *can = whole;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON("fragment", slices_lie_side_by_side_in_small_textures),
        ON("compute", slices_lie_side_by_side_in_small_textures),
        ON("fragment", a_field_beyond_the_largest_texture_is_refused),
        ON("fragment", it_runs_without_barriers_fences_or_narrow_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
