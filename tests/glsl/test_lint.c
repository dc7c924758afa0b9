// Every kernel passes the reference compiler in every dialect. Mesa forgives much that other drivers refuse.
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "glsl/atlas.h"
#include "glsl/shader.h"
#include "tests/support/dry_run.h"
#include "tests/support/support.h"

static txf_gl_capabilities driver;

static txf_packing pack(const txf_device *device, const txf_layout *layout) {
    return txf_atlas_pack(&driver, layout);
}

static void lint_source(txf_source source, txf_gl_stage stage, const char *name) {
    static const char *const names[] = {[TXF_VERTEX_STAGE] = "kernel.vert",
                                        [TXF_FRAGMENT_STAGE] = "kernel.frag",
                                        [TXF_COMPUTE_STAGE] = "kernel.comp"};
    char *command[] = {"glslangValidator", "--quiet", (char *)scratch_file(names[stage], source.text), NULL};
    free(source.text);
    pid_t child;
    int status = -1;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) != 0)
        skip_without("glslang", "glslangValidator is not installed");
    waitpid(child, &status, 0);
    for (int i = 0; status != 0 && i < source.file_count; i++)
        print_error("the lines from %d00000 are those of %s\n", i + 1, source.files[i]);
    if (status != 0) fail_msg("glslangValidator refuses %s as %s", name, names[stage]);
}

static void lint_stage(const txf_kernel *kernel, txf_gl_stage stage) {
    txf_source source;
    MUST(txf_gl_shader_source(&source, &driver, stage, txf_gl_passes(&driver, &kernel->output.packing) - 1,
                              kernel, &problem));
    lint_source(source, stage, kernel->variant);
}

static void lint_renderer(void) {
    for (int i = 0; i < 4; i++) {
        const char *path = i / 2 ? "glsl/view/cloud.glsl" : "glsl/view/surface.glsl";
        txf_source source;
        MUST(txf_gl_file_source(&source, &driver, i % 2, path, &problem));
        lint_source(source, i % 2, path);
    }
}

static void lint(const txf_kernel *kernel) {
    if (driver.dialect == TXF_GLSL_430) lint_stage(kernel, TXF_COMPUTE_STAGE);
    if (kernel->tile || driver.dialect == TXF_GLSL_430) return;
    if (strcmp(kernel->variant, "copy") == 0) lint_stage(kernel, TXF_VERTEX_STAGE); // all have the same
    lint_stage(kernel, TXF_FRAGMENT_STAGE);
}

static void every_kernel_is_valid(void **state) {
    driver = (txf_gl_capabilities){
        .dialect = *(txf_glsl_dialect *)*state, .texture_size = 2048, .draw_buffers = 8};
    lint_renderer();
    inspect_every_kernel(&(dry_run){pack, lint, TXF_FLOAT32});
    // Again with all that adds text: halves, pages, passes and shuffles.
    driver.texture_size = 128;
    driver.draw_buffers = 2;
    driver.shuffles = true;
    inspect_every_kernel(&(dry_run){pack, lint, TXF_FLOAT16});
}

#define IN(dialect)                                                                                    \
    {                                                                                                  \
        "every_kernel_is_valid in " #dialect, every_kernel_is_valid, NULL, NULL, &(txf_glsl_dialect) { \
            dialect                                                                                    \
        }                                                                                              \
    }

int main(void) {
    const struct CMUnitTest tests[] = {IN(TXF_GLSL_120), IN(TXF_GLSL_ES_300), IN(TXF_GLSL_330),
                                       IN(TXF_GLSL_430)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
