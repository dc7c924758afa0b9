// Kernel creation and launch, with the validation that all back ends share.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/host.h"
#include "core/device/backend.h"

static txf_operand operand_of(const txf_field *field) { return (txf_operand){field->layout, field->packing}; }

// Chooses the work group shape. A coarsened thread keeps results in registers: more channels, fewer cells.
// It takes them along z, or along y in a lattice of two dimensions. A sparse one goes along z.
static void choose_shape(txf_kernel *kernel, const txf_kernel_options *options) {
    enum { MIN_ROWS = 1024 }; // fewer would leave a large GPU short of threads
    static const int thick[] = {32, 4, 2}, flat[] = {32, 8, 1};
    const txf_backend *backend = kernel->device->adapter.backend;
    const txf_layout *layout = &options->output->layout;
    int tile = options->tile == 2 ? 1 + options->uneven : 0;
    const int *shape = options->tile ? backend->tiles[tile] : options->sparse ? thick : backend->brick;
    memcpy(kernel->shape, shape, sizeof kernel->shape);
    int rows = kernel->device->max_tile_rows;
    if (options->tile == 2 && rows) kernel->shape[1] = txf_min(kernel->shape[1], rows);
    int most = options->coarsen || options->sparse ? backend->coarsen[2] : 0,
        slices = txf_box_size(layout->box, 2);
    bool along_y = most && slices == 1 && txf_box_size(layout->box, 1) >= MIN_ROWS && layout->channels <= 4;
    kernel->march[0] = 1;
    if (most && options->sparse) {
        kernel->march[1] = 1;
        kernel->march[2] = txf_min(most, slices);
        memcpy(kernel->shape, flat, sizeof flat);
        return;
    }
    kernel->march[1] = along_y ? most : 1;
    kernel->march[2] = txf_max(txf_min(most / layout->channels, slices), 1);
    if (kernel->march[1] * kernel->march[2] > 1)
        memcpy(kernel->shape, backend->coarsen, 2 * sizeof *kernel->shape);
}

txf_kernel *txf_kernel_create(txf_device *device, const txf_kernel_options *options, txf_error *error) {
    txf_kernel *kernel = txf_allocate(1, sizeof *kernel, error);
    if (!kernel) return NULL;
    kernel->device = device;
    const txf_backend *backend = device->adapter.backend;
    choose_shape(kernel, options);
    kernel->text = options->text;
    kernel->tile = options->tile;
    kernel->uneven = options->uneven;
    kernel->no_alias = options->no_alias || options->coarsen || options->sparse;
    kernel->sparse = options->sparse;
    kernel->random_access = options->random_access;
    kernel->last_is_local = options->last_is_local;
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
    double start = txf_host_seconds();
    bool ok = options->tile && !txf_device_runs_tiles(device)
                  ? txf_fail(error, TXF_FAILED, "the %s back end cannot run the tile kernel %s",
                             backend->name, kernel->variant)
                  : backend->kernel_create(kernel, error);
    device->compile_seconds += txf_host_seconds() - start;
    if (ok) return kernel;
    txf_kernel_destroy(kernel);
    return NULL;
}

void txf_kernel_destroy(txf_kernel *kernel) {
    if (kernel && kernel->state) kernel->device->adapter.backend->kernel_destroy(kernel);
    free(kernel);
}

static bool is_compatible(const txf_kernel *kernel, const txf_operand *operand, const txf_field *field) {
    if (!field || field->device != kernel->device) return false;
    const txf_layout *a = &operand->layout, *b = &field->layout;
    return memcmp(&a->box, &b->box, sizeof a->box) == 0 && a->ghost == b->ghost &&
           a->channels == b->channels && a->format == b->format && a->interleaved == b->interleaved &&
           memcmp(a->wraps, b->wraps, sizeof a->wraps) == 0 && a->dithered == b->dithered;
}

// Drivers finish compiling at the first launch. The cpu back end (no state) is compiled ahead of time.
static bool run_first(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    txf_device *device = kernel->device;
    double start = txf_host_seconds();
    bool ok = device->adapter.backend->kernel_run(kernel, launch, error);
    if (device->state) device->compile_seconds += txf_host_seconds() - start;
    kernel->has_run = ok;
    return ok;
}

static bool run_profiled(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    txf_device *device = kernel->device;
    txf_profile *profile = device->profile;
    int i = 0, last = TXF_COUNT(profile->kernels) - 1;
    while (i < txf_min(profile->count, last) && strcmp(profile->kernels[i].name, kernel->variant) != 0) i++;
    txf_kernel_time *entry = &profile->kernels[i];
    snprintf(entry->name, sizeof entry->name, "%s", i < last ? kernel->variant : "others");
    profile->count = txf_max(profile->count, i + 1);
    bool ok = txf_device_finish(device, error);
    double start = txf_host_seconds();
    ok = ok && device->adapter.backend->kernel_run(kernel, launch, error) && txf_device_finish(device, error);
    entry->seconds += txf_host_seconds() - start;
    entry->launches++;
    return ok;
}

static void trace(const txf_device *device, const txf_kernel *kernel, const txf_launch *launch) {
    size_t cells = 0;
    for (int i = 0; i < launch->region.count; i++) cells += txf_box_cells(launch->region.boxes[i]);
    txf_trace(device, "kernel    %s computes %zu cells of %s", kernel->variant, cells, launch->output->name);
    for (int i = 0; i < kernel->input_count; i++)
        txf_trace(device, "%s %s", i ? "," : " from", launch->inputs[i]->name);
    txf_trace(device, "\n");
}

bool txf_kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    bool matches = is_compatible(kernel, &kernel->output, launch->output);
    for (int i = 0; i < kernel->input_count; i++)
        matches = matches && is_compatible(kernel, &kernel->inputs[i], launch->inputs[i]) &&
                  !(kernel->no_alias && !kernel->tile && launch->inputs[i] == launch->output);
    if (!matches)
        return txf_fail(error, TXF_FAILED, "kernel %s was compiled for other fields", kernel->variant);
    txf_box extent = txf_layout_extent(&kernel->output.layout);
    txf_launch checked = *launch;
    checked.region.count = 0;
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        if (txf_box_cells(txf_box_intersect(box, extent)) != txf_box_cells(box))
            return txf_fail(error, TXF_FAILED, "kernel %s was run outside its output", kernel->variant);
        if (txf_box_cells(box)) checked.region.boxes[checked.region.count++] = box;
    }
    if (!checked.region.count) return true;
    if (kernel->device->trace) trace(kernel->device, kernel, &checked);
    if (!kernel->has_run) return run_first(kernel, &checked, error);
    if (kernel->device->profile) return run_profiled(kernel, &checked, error);
    return kernel->device->adapter.backend->kernel_run(kernel, &checked, error);
}

// dither.h explains these numbers, and why they have so few bits.
void txf_dither_draw(uint64_t seed, float dither[4]) {
    for (int axis = 0; axis < 3; axis++) dither[axis] = (float)(floor(1024 * txf_random(&seed)) / 1024);
    dither[3] = (float)((floor(4096 * txf_random(&seed)) + 0.5) / 4096);
}

txf_box txf_kernel_granularity(const txf_kernel *kernel) {
    if (!kernel->tile) return txf_box_of_size(16, 1, 1); // a cache line
    return txf_box_of_size(kernel->shape[0] - 2 * kernel->tile, kernel->shape[1] - 2 * kernel->tile, 2);
}
