// Sensors, against a folder that is laid out as the kernel's amdgpu driver lays out its own.
#include <libgen.h>

#include "core/base/file.h"
#include "core/parallel/rank_info.h"
#include "tests/support/support.h"

static void hwmon_gives_memory_and_temperature(void **state) {
    txf_adapter adapter = {.is_gpu = true};
    snprintf(adapter.sysfs, sizeof adapter.sysfs, "%s", scratch_file("mem_info_vram_total", "4000000000\n"));
    dirname(adapter.sysfs);
    assert_string_equal(txf_sensors_describe(txf_sensors_read(&adapter)).text, "");

    scratch_file("mem_info_vram_used", "0\n");
    MUST(txf_folder_create(txf_path_join(adapter.sysfs, "hwmon/hwmon3").text, &problem));
    scratch_file("hwmon/hwmon3/temp1_input", "61000\n");
    assert_string_equal(txf_sensors_describe(txf_sensors_read(&adapter)).text,
                        ", 0.0 of 4.0 GB in use, 61 C");
}

static void nvml_gives_memory_and_temperature(void **state) {
    txf_sensors sensors = txf_sensors_read(txf_device_adapter(device_for(*state)));
    assert_near(sensors.celsius, 60, 55);
    assert_near(sensors.memory_used / sensors.memory, 0.5, 0.5);
}

static void ranks_share_a_gpu_only_on_one_machine(void **state) {
    txf_rank_info a = {.adapter = {.is_gpu = true, .uuid = "1"}}, b = a;
    b.adapter.slot = 3; // as another back end may number it
    assert_true(txf_ranks_share_device(&a, &b));
    b.machine = 4;
    assert_false(txf_ranks_share_device(&a, &b));
    assert_false(txf_ranks_share_device(&a, &(txf_rank_info){.adapter = {.is_gpu = true, .uuid = "2"}}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hwmon_gives_memory_and_temperature),
        ON("cuda", nvml_gives_memory_and_temperature),
        cmocka_unit_test(ranks_share_a_gpu_only_on_one_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
