// The fragment back end on old and other drivers, which Mesa's software renderers can be told to imitate.
// Mesa reads its settings once, so each driver gets a process.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/device/self_test.h"
#include "tests/support/agreement.h"
#include "tests/support/models.h"
#include "tests/support/rounding.h"

typedef struct driver {
    const char *name; // a part of what it then calls itself
    char *settings[3];
    bool nests; // otherwise it leaves out the last test, which takes long to compile
} driver;

static const driver DRIVERS[] = {
    {"softpipe", {"GALLIUM_DRIVER=softpipe"}, false},
    {"OpenGL 2.1",
     {"MESA_GL_VERSION_OVERRIDE=2.1", "MESA_GLSL_VERSION_OVERRIDE=120", "MESA_EXTENSION_MAX_YEAR=2005"},
     true},
    {"OpenGL 3.3 (Core", {"MESA_GL_VERSION_OVERRIDE=3.3", "MESA_GLSL_VERSION_OVERRIDE=330"}, false},
    {"OpenGL ES 3.0", {"MESA_GL_VERSION_OVERRIDE=1.5", "MESA_GLES_VERSION_OVERRIDE=3.0"}, false},
};

static void the_self_test_passes(void **state) {
    const char *name = ((const driver *)*state)->name;
    txf_device *device = device_for("fragment");
    assert_true(strstr(txf_device_adapter(device)->name, name) ||
                strstr(txf_device_adapter(device)->driver, name));
    MUST(txf_self_test(device, TXF_FLOAT32, &problem) && txf_self_test(device, TXF_FLOAT16, &problem));
}

static void the_town_agrees(void **state) { assert_agreement(OPEN_TOWN, "fragment", TXF_POPULATIONS); }
static void the_box_agrees(void **state) { assert_agreement(STIRRED_BOX, "fragment", TXF_MOMENTS); }
static void the_channel_agrees(void **state) { assert_agreement(THIN_CHANNEL, "fragment", TXF_POPULATIONS); }
static void nested_levels_agree(void **state) {
    assert_agreement(NESTED_CHANNEL, "fragment", TXF_POPULATIONS);
}
static void halves_are_rounded_fairly(void **state) { assert_fair_rounding("fragment"); }

static int run_on(const driver *d) {
    struct CMUnitTest tests[] = {cmocka_unit_test(the_self_test_passes),
                                 cmocka_unit_test(the_town_agrees),
                                 cmocka_unit_test(the_box_agrees),
                                 cmocka_unit_test(the_channel_agrees),

                                 cmocka_unit_test(halves_are_rounded_fairly),
                                 cmocka_unit_test(a_wall_hides_what_is_behind_it),
                                 cmocka_unit_test(a_slice_has_the_colours_of_its_scale),
                                 cmocka_unit_test(nested_levels_agree)};
    char names[TXF_COUNT(tests)][96];
    for (int i = 0; i < TXF_COUNT(tests); i++) {
        snprintf(names[i], sizeof names[i], "%s on %s", tests[i].name, d->name);
        tests[i].name = names[i];
        tests[i].initial_state = (void *)d;
    }
    for (int i = 0; i < TXF_COUNT(d->settings) && d->settings[i]; i++) putenv(d->settings[i]);
    wanted_device = "software";
    return _cmocka_run_group_tests(d->name, tests, TXF_COUNT(tests) - !d->nests, NULL, NULL);
}

int main(void) {
    int failed = 0;
    for (int i = 0; i < TXF_COUNT(DRIVERS); i++) {
        int status = -1;
        pid_t child = fork();
        if (child == 0) return run_on(&DRIVERS[i]);
        waitpid(child, &status, 0);
        failed += status != 0;
    }
    return failed;
}
