#include <assert.h>
#include <dlfcn.h>
#include <omp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/host.h"
#include "core/cpu/compiler.h"
#include "core/cpu/field.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

static_assert(TXF_COUNT((txf_cpu_call){0}.inputs) == TXF_MAX_INPUTS &&
                  TXF_COUNT((txf_cpu_results){0}) == TXF_MAX_CHANNELS,
              "call.h mirrors the neutral layer");

typedef struct compiled {
    txf_cpu_run *run;
    void *library; // of a user kernel
} compiled;

static int list(txf_adapter *adapters, txf_error *error) {
    snprintf(adapters->name, sizeof adapters->name, "host processor");
    snprintf(adapters->driver, sizeof adapters->driver, "OpenMP, %d threads", omp_get_max_threads());
    adapters->memory = txf_host_memory();
    return 1;
}

// The host needs no opening, and its work is done when a call returns.
static bool ready(txf_device *device, txf_error *error) { return true; }

static bool kernel_print(const txf_kernel *kernel, FILE *out, txf_error *error) {
    txf_source source;
    txf_cpu_source(&source, kernel, error);
    return txf_source_print(&source, out, error);
}

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    compiled *self = kernel->state = txf_allocate(1, sizeof *self, error);
    if (!self) return false;
    if (kernel->text) return (self->library = txf_cpu_compile(kernel, &self->run, error)) != NULL;
    const txf_cpu_variant *variant = txf_cpu_variants;
    while (variant->name && strcmp(variant->name, kernel->variant) != 0) variant++;
    self->run = variant->run;
    return self->run || txf_fail(error, TXF_FAILED, "kernel %s was not built for the cpu", kernel->variant);
}

static void kernel_destroy(txf_kernel *kernel) {
    compiled *self = kernel->state;
    if (self->library) dlclose(self->library);
    free(self);
}

// Flush-to-zero, as on a GPU. Denormals (under 1e-38) take a CPU a hundred times as long, and the tails of a
// diffusing field are full of them. Returns the thread's previous setting.
static bool flush_denormals(bool flushes) {
#ifdef __SSE__
    bool flushed = _MM_GET_FLUSH_ZERO_MODE();
    _MM_SET_FLUSH_ZERO_MODE(flushes ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF);
    return flushed;
#else
    return false;
#endif
}

static void run_row(const compiled *self, const txf_cpu_call *call, int from, int to, int y, int z,
                    bool streams) {
    alignas(64) txf_cpu_results results;
    for (int x = from; x < to && !*call->abandoned; x += TXF_CPU_RUN) {
        int count = txf_min(to - x, TXF_CPU_RUN);
        if (streams) txf_cpu_prefetch_ends(&call->output, (int[]){x, y, z}, count);
        self->run(call, x, y, z, count, results);
        for (int channel = 0; channel < call->output.channels; channel++)
            txf_cpu_put(&call->output, channel, (int[]){x, y, z}, count, results[channel], streams);
    }
}

// Threads share out whole rows, or runs where there are few rows, as in a lattice of one dimension.
static int cells_per_task(txf_box box) {
    return txf_box_size(box, 1) * txf_box_size(box, 2) < omp_get_num_threads() ? TXF_CPU_RUN
                                                                               : box.hi[0] - box.lo[0];
}

// A thread takes one piece of a box, or several if the work is uneven.
static int tasks_per_piece(const txf_kernel *kernel, txf_box box) {
    int tasks = txf_box_size(box, 2) * txf_box_size(box, 1) *
                txf_divide_up(txf_box_size(box, 0), cells_per_task(box));
    return txf_divide_up(tasks, omp_get_num_threads() * (kernel->uneven ? 8 : 1));
}

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    enum { MIN_PARALLEL_CELLS = 256, CACHE_BYTES = 32 << 20 };
    _Atomic int abandoned = 0;
    txf_cpu_call call = {.output = txf_cpu_array_of(launch->output),
                         .parameters = launch->parameters,
                         .abandoned = &abandoned};
    bool streams = launch->output->packing.bytes > CACHE_BYTES;
    for (int i = 0; i < kernel->input_count; i++) {
        call.inputs[i] = txf_cpu_array_of(launch->inputs[i]);
        streams &= launch->inputs[i] != launch->output;
    }

    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        txf_trace(kernel->device, "  loop    over %d x %d rows of %d cells\n", txf_box_size(box, 2),
                  txf_box_size(box, 1), txf_box_size(box, 0));

#pragma omp parallel if (txf_box_cells(box) >= MIN_PARALLEL_CELLS)
        {
            bool flushed = flush_denormals(kernel->text != NULL);
            int span = cells_per_task(box);
#pragma omp for collapse(3) schedule(static, tasks_per_piece(kernel, box)) nowait
            for (int z = box.lo[2]; z < box.hi[2]; z++)
                for (int y = box.lo[1]; y < box.hi[1]; y++)
                    for (int x = box.lo[0]; x < box.hi[0]; x += span)
                        run_row(kernel->state, &call, x, txf_min(x + span, box.hi[0]), y, z, streams);
            txf_cpu_fence();
            flush_denormals(flushed);
        }
    }
    return true;
}

const txf_backend txf_cpu_backend = {
    .name = "cpu",
    .flags = TXF_CPU_FLAGS,
    .list = list,
    .open = ready,
    .finish = ready,
    .pack = txf_cpu_pack,
    .field_create = txf_cpu_field_create,
    .field_destroy = txf_cpu_field_destroy,
    .field_fill = txf_cpu_field_fill,
    .plane_write = txf_cpu_plane_write,
    .plane_read = txf_cpu_plane_read,
    .kernel_print = kernel_print,
    .kernel_create = kernel_create,
    .kernel_destroy = kernel_destroy,
    .kernel_run = kernel_run,
};
