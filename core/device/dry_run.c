#include "core/device/dry_run.h"

static bool finish(txf_device *device, txf_error *error) { return true; }
static bool field_create(txf_field *field, txf_error *error) { return true; }
static bool field_fill(txf_field *field, float value, txf_error *error) { return true; }
static bool plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    return true;
}
static bool plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    return true;
}
static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) { return true; }

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    const txf_dry_run *paper = (const txf_dry_run *)kernel->device;
    fprintf(paper->out, "// ======== %s, for %s\n", kernel->variant, paper->original->name);
    return paper->original->kernel_print(kernel, paper->out, error);
}

txf_device *txf_dry_run_open(txf_dry_run *paper, const txf_backend *backend, const txf_device *real,
                             FILE *out) {
    *paper = (txf_dry_run){.backend = *backend, .original = backend, .out = out};
    if (real) paper->device = *real;
    paper->device.adapter.backend = &paper->backend;
    paper->device.adapter.memory = 1e18;
    paper->backend.finish = finish;
    paper->backend.field_create = field_create;
    paper->backend.field_fill = field_fill;
    paper->backend.plane_read = plane_read;
    paper->backend.plane_write = plane_write;
    paper->backend.kernel_create = kernel_create;
    paper->backend.kernel_run = kernel_run;
    return &paper->device;
}
