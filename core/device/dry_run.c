#include "core/device/dry_run.h"

static bool finish(txf_device *device, txf_error *error) { return true; }
static bool field_create(txf_field *field, txf_error *error) { return true; }
static bool field_fill(txf_field *field, float value, txf_error *error) { return true; }
static bool plane_read(txf_field *field, int plane, txf_box box, void *out, txf_error *error) { return true; }
static bool plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    return true;
}
static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) { return true; }

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    const txf_dry_run *self = (const txf_dry_run *)kernel->device;
    fprintf(self->out, "// ======== %s, for %s\n", kernel->variant, self->original->name);
    return self->original->kernel_print(kernel, self->out, error);
}

txf_device *txf_dry_run_open(txf_dry_run *self, const txf_backend *base, const txf_device *real, FILE *out) {
    *self = (txf_dry_run){.backend = *base, .original = base, .out = out};
    if (real) self->device = *real;
    self->device.adapter.backend = &self->backend;
    self->device.adapter.memory = 1e18;
    self->device.thread = pthread_self();
    self->backend.finish = finish;
    self->backend.field_create = field_create;
    self->backend.field_fill = field_fill;
    self->backend.plane_read = plane_read;
    self->backend.plane_write = plane_write;
    self->backend.kernel_create = kernel_create;
    self->backend.kernel_run = kernel_run;
    return &self->device;
}
