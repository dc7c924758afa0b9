// Builds and draws every kernel once on the GPU that is found, and prints all that the driver says about
// each. old_gpus.sh runs it on drivers that have no hardware. Usage: compile_all BACKEND PATTERN
#include <fnmatch.h>
#include <string.h>

#include "core/device/registry.h"
#include "glsl/context.h"
#include "tests/support/dry_run.h"
#include "tests/support/support.h"
#include "tools/library/backends.h"

static txf_device *device;
static const char *variant = "", *pattern; // of the variants to draw

static void GLAPIENTRY print_remark(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                    const GLchar *message, const void *context) {
    printf("%s %s: %s\n", type == GL_DEBUG_TYPE_ERROR ? "error" : "remark", variant, message);
}

static txf_packing pack(const txf_device *dry, const txf_layout *layout) {
    return device->adapter.backend->pack(device, layout);
}

// A driver may put off its compiling until the first draw.
static void draw(const txf_kernel *kernel) {
    if ((kernel->tile && !txf_device_runs_tiles(device)) ||
        fnmatch(pattern, kernel->variant, FNM_EXTMATCH) != 0)
        return;
    printf("kernel %s\n", variant = kernel->variant);
    txf_registry registry = {.device = device};
    txf_field *inputs[TXF_MAX_INPUTS], *output;
    txf_pass_options options = {{variant, kernel->text, .tile = kernel->tile,
                                 .random_access = kernel->random_access,
                                 .parameter_bytes = (size_t)kernel->parameter_count * sizeof(float)},
                                .output = &output};
    for (int i = 0; i < kernel->input_count; i++)
        txf_registry_add(&registry, options.inputs[i] = &inputs[i],
                         (txf_declaration){"input", .layout = kernel->inputs[i].layout}, &problem);
    txf_registry_add(&registry, &output, (txf_declaration){"output", .layout = kernel->output.layout},
                     &problem);
    txf_pass_run(txf_pass_create(&registry, options, &problem), kernel->output.layout.box, (float[256]){0},
                 &problem);
    if (problem.status || !txf_device_finish(device, &problem))
        printf("error %s: %s\n", variant, problem.message);
    problem = (txf_error){0};
    txf_registry_clear(&registry);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0); // some drivers write to standard error
    if (argc != 3) return 2;
    pattern = argv[2];
    const txf_backend *const *backend = txf_backends;
    while (*backend && strcmp((*backend)->name, argv[1]) != 0) backend++;
    txf_adapter adapters[TXF_MAX_ADAPTERS];
    if (*backend && (*backend)->list(adapters, &problem)) { // with no self-test, which would fail
        adapters->backend = *backend;
        device = txf_device_open(adapters, &problem);
    }
    if (!device) return printf("error: %s\n", problem.message) > 0;
    printf("device %s, %s\n", device->adapter.name, device->adapter.driver);
    txf_gl_enter(device)->caps.fences = false; // with no hardware, none is ever signalled
    txf_gl_enter(device)->caps.may_run_dummies = false;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(print_remark, NULL);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    inspect_every_kernel(&(dry_run){pack, draw, TXF_FLOAT32});
    puts("done");
    return 0;
}
