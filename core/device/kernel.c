// Kernels: the checks that every back end would otherwise repeat.
#include <stdlib.h>
#include <string.h>

#include "core/device/backend.h"
#include "core/device/bricks.h"

static txf_operand operand_of(const txf_field *field) { return (txf_operand){field->layout, field->packing}; }

txf_kernel *txf_kernel_create(txf_device *device, const txf_kernel_options *options, txf_error *error) {
    txf_kernel *kernel = txf_allocate(1, sizeof *kernel, error);
    if (!kernel) return NULL;
    kernel->device = device;
    kernel->tile = options->tile;
    kernel->parameter_count = (int)(options->parameter_bytes / sizeof(float));
    kernel->output = operand_of(options->output);
    for (int i = 0; i < TXF_MAX_INPUTS && options->inputs[i]; i++)
        kernel->inputs[kernel->input_count++] = operand_of(options->inputs[i]);
    snprintf(kernel->variant, sizeof kernel->variant, "%s", options->name);
    for (int i = 0; i < TXF_MAX_SWITCHES; i++) {
        size_t used = strlen(kernel->variant);
        if (options->switches[i])
            snprintf(kernel->variant + used, sizeof kernel->variant - used, "+%s", options->switches[i]);
    }

    const txf_backend *backend = device->adapter.backend;
    if (kernel->tile && !backend->tile_rows)
        txf_error_set(error, TXF_FAILED, "the %s back end cannot run the tile kernel %s", backend->name,
                      kernel->variant);
    else if (backend->kernel_create(kernel, error))
        return kernel;
    txf_kernel_destroy(kernel);
    return NULL;
}

void txf_kernel_destroy(txf_kernel *kernel) {
    if (kernel && kernel->state) kernel->device->adapter.backend->kernel_destroy(kernel);
    free(kernel);
}

static bool fits(const txf_kernel *kernel, const txf_operand *operand, const txf_field *field) {
    if (!field || field->device != kernel->device) return false;
    const txf_layout *a = &operand->layout, *b = &field->layout;
    return memcmp(&a->box, &b->box, sizeof a->box) == 0 && a->ghost == b->ghost &&
           a->channels == b->channels && a->format == b->format && a->interleaved == b->interleaved;
}

bool txf_kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    bool matches = fits(kernel, &kernel->output, launch->output);
    for (int i = 0; i < kernel->input_count; i++)
        matches = matches && fits(kernel, &kernel->inputs[i], launch->inputs[i]);
    if (!matches)
        return txf_fail(error, TXF_FAILED, "kernel %s was compiled for other fields", kernel->variant);

    txf_launch checked = *launch;
    checked.region.count = 0;
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        if (txf_box_cells(txf_box_intersect(box, txf_layout_extent(&kernel->output.layout))) !=
            txf_box_cells(box))
            return txf_fail(error, TXF_FAILED, "kernel %s was run outside its output", kernel->variant);
        if (txf_box_cells(box)) checked.region.boxes[checked.region.count++] = box;
    }
    return checked.region.count == 0 || kernel->device->adapter.backend->kernel_run(kernel, &checked, error);
}

txf_box txf_kernel_grain(const txf_kernel *kernel) {
    if (!kernel->tile) return txf_box_of_size(16, 1, 1); // a cache line
    return txf_box_of_size(TXF_TILE_LANES - 2, kernel->device->adapter.backend->tile_rows - 2, 2);
}
