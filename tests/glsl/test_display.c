// Finding a display, and saying why there is none.
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/device/self_test.h"
#include "glsl/diagnose_egl.h"
#include "glsl/display.h"
#include "tests/support/support.h"

static void the_surfaceless_platform_computes(void **state) {
    txf_adapter adapter = *txf_device_adapter(device_for("fragment"));
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        skip_without("fragment", "Mesa is not installed");
    adapter.slot = TXF_SURFACELESS_PLATFORM * TXF_MAX_ADAPTERS;
    txf_device *device = txf_device_open(&adapter, &problem);
    MUST(device && txf_self_test(device, TXF_FLOAT32, &problem));
    assert_non_null(strstr(txf_device_limits(device), "surfaceless"));
    txf_device_close(device);
}

static txf_path root;

static void add_file(const char *folder, const char *name, const char *text) {
    MUST(txf_folder_create(txf_path_join(root.text, folder).text, &problem));
    scratch_file(txf_path_join(folder, name).text, text);
}

static void assert_obstacle(const char *words) {
    assert_false(txf_egl_check_files(root.text, &problem));
    assert_problem(TXF_NO_DEVICE, words);
}

// A machine is mended one file at a time.
static void each_missing_file_is_named(void **state) {
    const char *vendors = "usr/share/glvnd/egl_vendor.d",
               *loads = "{\"ICD\": {\"library_path\": \"libm.so.6\"}}";
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    unsetenv("__EGL_VENDOR_LIBRARY_DIRS");
    root = txf_path_join(scratch_file("mark", ""), "");
    *strstr(root.text, "/mark") = 0;

    assert_obstacle("there is no EGL driver file in /etc/glvnd/egl_vendor.d or");
    add_file(vendors, "50_mesa.json", "{\"ICD\": ");
    assert_obstacle("50_mesa.json cannot be used");
    add_file(vendors, "50_mesa.json", "{\"ICD\": {\"library_path\": \"libEGL_gone.so.0\"}}");
    assert_obstacle("libEGL_gone.so.0: cannot open");
    add_file(vendors, "50_mesa.json", loads);
    MUST(txf_egl_check_files(root.text, &problem));

    add_file("sys/class/drm", "renderD128", "");
    assert_obstacle("--device /dev/dri");
    add_file("dev/dri", "renderD128", "");
    MUST(txf_egl_check_files(root.text, &problem));
    add_file("dev", "nvidiactl", "");
    assert_obstacle("10_nvidia.json");

    // The superuser may open anything, so it looks as another user for a moment.
    bool super = getuid() == 0;
    MUST(chmod(root.text, 0755) == 0 && chmod(txf_path_join(root.text, "dev/dri/renderD128").text, 0) == 0);
    MUST(!super || setresuid(65534, 0, 0) == 0);
    txf_egl_check_files(root.text, &problem);
    MUST(!super || setresuid(0, 0, 0) == 0);
    assert_problem(TXF_NO_DEVICE, "renderD128; join its group");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_surfaceless_platform_computes),
                                       cmocka_unit_test(each_missing_file_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
