// The CUDA back end: kernel launch, and the table of its functions.
#include <assert.h>
#include <stddef.h>
#include <string.h>

#include "core/device/bricks.h"
#include "cuda/array.h"
#include "cuda/call.h"
#include "cuda/cuda.h"
#include "cuda/field.h"
#include "cuda/module.h"
#include "cuda/source.h"
#include "cuda/transfer.h"

static bool kernel_print(const txf_kernel *kernel, FILE *out, txf_error *error) {
    txf_source source;
    txf_cuda_source(&source, kernel, error);
    return txf_source_print(&source, out, error);
}

// One launch covers the whole region: a launch costs as much as thousands of cells.
static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    struct txf_cuda_call call = {.output = txf_cuda_memory(launch->output)};
    static_assert(TXF_COUNT(call.inputs) == TXF_MAX_INPUTS && TXF_COUNT(call.boxes) == TXF_MAX_BOXES &&
                      offsetof(struct txf_cuda_bricks, inverses) == sizeof(txf_bricks),
                  "call.h mirrors the neutral layer");
    for (int i = 0; i < kernel->input_count; i++) call.inputs[i] = txf_cuda_memory(launch->inputs[i]);
    txf_dither_draw(launch->seed, call.dither);
    int max_bricks = 0;
    for (int i = 0; i < launch->region.count; i++) {
        txf_bricks bricks = txf_bricks_for(kernel, launch->region.boxes[i]);
        memcpy(&call.boxes[i], &bricks, sizeof bricks);
        for (int axis = 0; axis < 2; axis++)
            call.boxes[i].inverses[axis] = INT64_MAX / (uint64_t)bricks.count[axis] + 1;
        max_bricks = txf_max(max_bricks, bricks.count[0] * bricks.count[1] * bricks.count[2]);
    }
    void *entry = txf_cuda_module_entry(kernel, error);
    if (!entry) return false;
    const txf_cu *cu = txf_cuda_enter(kernel->device);
    void *arguments[] = {&call, (void *)launch->parameters};
    unsigned lanes = kernel->tile ? (unsigned)kernel->shape[0] : TXF_BRICK_THREADS,
             rows = kernel->tile ? (unsigned)kernel->shape[1] : 1;
    txf_trace(kernel->device, "  launch  %d x %d blocks of %u x %u threads\n", max_bricks,
              launch->region.count, lanes, rows);
    int result = cu->LaunchKernel(entry, (unsigned)max_bricks, (unsigned)launch->region.count, 1, lanes, rows,
                                  1, (unsigned)txf_cuda_shared_bytes(kernel), NULL, arguments, NULL);
    return txf_cu_check(cu, result, "launch a kernel", error);
}

const txf_backend txf_cuda_backend = {
    .name = "cuda",
    .flags = TXF_NVRTC_OPTIONS(" "),
    .stores_halves = true,
    .brick = {256, 1, 1},
    .tiles = {{32, 16, 22}, {32, 24, 64}, {32, 20, 64}}, // a row is a warp
    .coarsen = {64, 4, 4},
    .list = txf_cuda_list,
    .open = txf_cuda_open,
    .close = txf_cuda_close,
    .finish = txf_cuda_finish,
    .pack = txf_cuda_pack,
    .field_create = txf_cuda_field_create,
    .field_destroy = txf_cuda_field_destroy,
    .field_fill = txf_cuda_field_fill,
    .plane_write = txf_cuda_plane_write,
    .plane_read = txf_cuda_plane_read,
    .transfers_halves = txf_device_stores_halves,
    .transfer_create = txf_cuda_transfer_create,
    .transfer_destroy = txf_cuda_transfer_destroy,
    .transfer_read = txf_cuda_transfer_read,
    .transfer_arrived = txf_cuda_transfer_arrived,
    .transfer_write = txf_cuda_transfer_write,
    .transfer_export = txf_cuda_transfer_export,
    .transfer_import = txf_cuda_transfer_import,
    .transfer_pin = txf_cuda_transfer_pin,
    .kernel_print = kernel_print,
    .kernel_create = txf_cuda_module_create,
    .kernel_destroy = txf_cuda_module_destroy,
    .kernel_run = kernel_run,
};
