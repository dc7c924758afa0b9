#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/host.h"
#include "core/cpu/cpu.h"
#include "core/device/backend.h"

static int list(txf_adapter *adapters, txf_error *error) {
    snprintf(adapters->name, sizeof adapters->name, "host processor");
    snprintf(adapters->driver, sizeof adapters->driver, "OpenMP, %d threads", omp_get_max_threads());
    adapters->memory = txf_host_memory();
    return 1;
}

// The host needs no opening, and its work is done when a call returns.
static bool ready(txf_device *device, txf_error *error) { return true; }

// Bytes are widened to floats, so that a vector holds as many cells of one field as of another.
static txf_packing pack(const txf_device *device, const txf_layout *layout) {
    return txf_packing_make(layout->channels, TXF_FLOAT32, 1, true,
                            (double)txf_box_cells(txf_layout_extent(layout)));
}

static txf_cpu_array array_of(const txf_field *field) {
    txf_box extent = txf_layout_extent(&field->layout);
    txf_cpu_array array = {
        .values = field->state, .row = txf_box_size(extent, 0), .channels = field->layout.channels};
    array.slice = array.row * txf_box_size(extent, 1);
    array.channel = array.slice * txf_box_size(extent, 2);
    array.origin = -(extent.lo[0] + extent.lo[1] * array.row + extent.lo[2] * array.slice);
    return array;
}

static bool field_create(txf_field *field, txf_error *error) {
    field->state = txf_allocate((size_t)field->packing.bytes, 1, error);
    return field->state != NULL;
}

static void field_destroy(txf_field *field) { free(field->state); }

static bool field_fill(txf_field *field, float value, txf_error *error) {
    txf_cpu_array array = array_of(field);
    for (int channel = 0; channel < array.channels; channel++) {
        // A page lands beside the thread that first touches it, so divide the cells as kernel_run does.
#pragma omp parallel for schedule(static)
        for (ptrdiff_t i = 0; i < array.channel; i++) array.values[channel * array.channel + i] = value;
    }
    return true;
}

static float *row_of(const txf_field *field, int plane, txf_box box, size_t row) {
    txf_cpu_array array = array_of(field);
    ptrdiff_t rows = txf_box_size(box, 1), y = box.lo[1] + (ptrdiff_t)row % rows,
              z = box.lo[2] + (ptrdiff_t)row / rows;
    return array.values +
           (array.origin + plane * array.channel + z * array.slice + y * array.row + box.lo[0]);
}

static bool plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    size_t width = (size_t)txf_box_size(box, 0);
    for (size_t row = 0; row * width < txf_box_cells(box); row++)
        memcpy(row_of(field, plane, box, row), (const float *)data + row * width, width * sizeof(float));
    return true;
}

static bool plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    size_t width = (size_t)txf_box_size(box, 0);
    for (size_t row = 0; row * width < txf_box_cells(box); row++)
        memcpy((float *)data + row * width, row_of(field, plane, box, row), width * sizeof(float));
    return true;
}

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    const txf_cpu_variant *variant = txf_cpu_variants;
    while (variant->name && strcmp(variant->name, kernel->variant) != 0) variant++;
    if (!variant->name)
        return txf_fail(error, TXF_FAILED, "kernel %s was not built for the cpu", kernel->variant);
    kernel->state = txf_allocate(1, sizeof *variant, error);
    if (kernel->state) memcpy(kernel->state, variant, sizeof *variant);
    return kernel->state != NULL;
}

static void kernel_destroy(txf_kernel *kernel) { free(kernel->state); }

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    enum { WORTH_THREADS = 2048 }; // cells
    const txf_cpu_variant *variant = kernel->state;
    txf_cpu_call call = {.output = array_of(launch->output), .parameters = launch->parameters};
    for (int i = 0; i < kernel->input_count; i++) call.inputs[i] = array_of(launch->inputs[i]);
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
#pragma omp parallel for collapse(2) schedule(static) if (txf_box_cells(box) >= WORTH_THREADS)
        for (int z = box.lo[2]; z < box.hi[2]; z++)
            for (int y = box.lo[1]; y < box.hi[1]; y++) variant->run_row(&call, box.lo[0], box.hi[0], y, z);
    }
    return true;
}

const txf_backend txf_cpu_backend = {
    .name = "cpu",
    .list = list,
    .open = ready,
    .finish = ready,
    .pack = pack,
    .field_create = field_create,
    .field_destroy = field_destroy,
    .field_fill = field_fill,
    .plane_write = plane_write,
    .plane_read = plane_read,
    .kernel_create = kernel_create,
    .kernel_destroy = kernel_destroy,
    .kernel_run = kernel_run,
};
