#include "tests/support/models.h"
#include "tests/support/support.h"

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_slab_has_its_opacity),
                                       cmocka_unit_test(a_wall_hides_what_is_behind_it),
                                       cmocka_unit_test(a_slice_has_the_colours_of_its_scale),
                                       cmocka_unit_test(a_streamline_follows_the_wind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
