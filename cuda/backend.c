#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/device/bricks.h"
#include "cuda/array.h"
#include "cuda/call.h"
#include "cuda/cuda.h"
#include "cuda/driver.h"
#include "cuda/nvrtc.h"
#include "cuda/source.h"

typedef struct context {
    txf_cu cu;
    txf_nvrtc nvrtc;
    int device, capability;
    void *handle;
} context;

typedef struct module {
    void *handle, *entry;
} module;

// ---- Devices

static int list(txf_adapter *adapters, txf_error *error) {
    txf_cu cu;
    txf_nvrtc nvrtc;
    int count = 0, version = 0;
    if (!txf_cu_load(&cu, error) || !txf_nvrtc_load(&nvrtc, error)) return 0;
    cu.DriverGetVersion(&version);
    cu.DeviceGetCount(&count);
    count = txf_min(count, TXF_MAX_ADAPTERS);
    for (int slot = 0; slot < count; slot++) {
        txf_adapter *adapter = &adapters[slot];
        int device = 0;
        size_t bytes = 0;
        unsigned char uuid[16];
        cu.DeviceGet(&device, slot);
        cu.DeviceGetName(adapter->name, sizeof adapter->name, device);
        cu.DeviceTotalMem_v2(&bytes, device);
        if (cu.DeviceGetUuid(uuid, device) == 0) txf_uuid_format(adapter->uuid, uuid);
        snprintf(adapter->driver, sizeof adapter->driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
        adapter->slot = slot;
        adapter->is_gpu = true;
        adapter->memory = (double)bytes; // how much of it is free is known once it is open
    }
    if (!count) txf_error_set(error, TXF_NO_DEVICE, "CUDA finds no GPU");
    return count;
}

static const txf_cu *enter(const txf_device *device) {
    const context *self = device->state;
    self->cu.CtxSetCurrent(self->handle);
    return &self->cu;
}

static bool open_device(txf_device *device, txf_error *error) {
    context *self = device->state = txf_allocate(1, sizeof *self, error);
    if (!self || !txf_cu_load(&self->cu, error) || !txf_nvrtc_load(&self->nvrtc, error)) return false;
    const txf_cu *cu = &self->cu;
    if (!txf_cu_check(cu, cu->DeviceGet(&self->device, device->adapter.slot), "find the GPU", error) ||
        !txf_cu_check(cu, cu->DevicePrimaryCtxRetain(&self->handle, self->device), "open the GPU", error))
        return false;
    int major = 0, minor = 0;
    cu->DeviceGetAttribute(&major, TXF_CU_CAPABILITY_MAJOR, self->device);
    cu->DeviceGetAttribute(&minor, TXF_CU_CAPABILITY_MINOR, self->device);
    self->capability = 10 * major + minor;
    size_t free_bytes = 0, total_bytes = 0;
    if (enter(device)->MemGetInfo_v2(&free_bytes, &total_bytes) == 0)
        device->adapter.memory = (double)free_bytes;
    return true;
}

static void close_device(txf_device *device) {
    context *self = device->state;
    if (self->handle) self->cu.DevicePrimaryCtxRelease_v2(self->device);
    free(self);
}

static bool finish(txf_device *device, txf_error *error) {
    const txf_cu *cu = enter(device);
    return txf_cu_check(cu, cu->CtxSynchronize(), "finish its work", error);
}

// ---- Fields

static uint64_t memory_of(const txf_field *field) { return *(const uint64_t *)field->state; }

static bool field_create(txf_field *field, txf_error *error) {
    const txf_cu *cu = enter(field->device);
    field->state = txf_allocate(1, sizeof(uint64_t), error);
    return field->state && txf_cu_check(cu, cu->MemAlloc_v2(field->state, (size_t)field->packing.bytes),
                                        "allocate a field", error);
}

static void field_destroy(txf_field *field) {
    if (memory_of(field)) enter(field->device)->MemFree_v2(memory_of(field));
    free(field->state);
}

static bool field_fill(txf_field *field, float value, txf_error *error) {
    const txf_cu *cu = enter(field->device);
    size_t bytes = (size_t)field->packing.bytes;
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    int result = field->packing.format == TXF_UINT8
                     ? cu->MemsetD8_v2(memory_of(field), (unsigned char)value, bytes)
                     : cu->MemsetD32_v2(memory_of(field), bits, bytes / sizeof bits);
    return txf_cu_check(cu, result, "fill a field", error);
}

static bool transfer(const txf_field *field, int plane, txf_box box, const void *data, bool to_device,
                     txf_error *error) {
    const txf_cu *cu = enter(field->device);
    txf_cuda_array array = txf_cuda_arrange(&field->layout);
    size_t value_bytes = txf_format_size(field->packing.format),
           element_bytes = (size_t)field->packing.width[plane] * value_bytes;
    size_t plane_start = (size_t)(array.elements * plane * field->packing.width[0]) * value_bytes;
    size_t first = (size_t)(array.origin + box.lo[0] + box.lo[1] * array.row + box.lo[2] * array.slice);
    txf_cu_copy copy = {.width_bytes = (size_t)txf_box_size(box, 0) * element_bytes,
                        .height = (size_t)txf_box_size(box, 1),
                        .depth = (size_t)txf_box_size(box, 2)};
    txf_cu_place host = {
        .memory_type = TXF_CU_MEMORY_HOST, .host = data, .pitch = copy.width_bytes, .height = copy.height};
    txf_cu_place device = {.memory_type = TXF_CU_MEMORY_DEVICE,
                           .device = memory_of(field) + plane_start + first * element_bytes,
                           .pitch = (size_t)array.row * element_bytes,
                           .height = (size_t)(array.slice / array.row)};
    copy.from = to_device ? host : device;
    copy.to = to_device ? device : host;
    return txf_cu_check(cu, cu->Memcpy3D_v2(&copy), to_device ? "write to a field" : "read a field", error);
}

static bool plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    return transfer(field, plane, box, data, true, error);
}

static bool plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    return transfer(field, plane, box, data, false, error);
}

// ---- Kernels

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    const context *device = kernel->device->state;
    const txf_cu *cu = enter(kernel->device);
    module *self = kernel->state = txf_allocate(1, sizeof *self, error);
    if (!self) return false;
    txf_source source;
    char *code = NULL;
    if (txf_cuda_source(&source, kernel, error))
        code = txf_nvrtc_compile(&device->nvrtc, kernel->variant, source.text, device->capability, error);
    bool ok =
        code && txf_cu_check(cu, cu->ModuleLoadData(&self->handle, code), "load a kernel", error) &&
        txf_cu_check(cu, cu->ModuleGetFunction(&self->entry, self->handle, "entry"), "find a kernel", error);
    free(code);
    free(source.text);
    return ok;
}

static void kernel_destroy(txf_kernel *kernel) {
    module *self = kernel->state;
    if (self->handle) enter(kernel->device)->ModuleUnload(self->handle);
    free(self);
}

// One launch covers the whole region: a launch costs as much as thousands of cells.
static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    struct txf_cuda_call call = {.output = memory_of(launch->output)};
    static_assert(TXF_COUNT(call.inputs) == TXF_MAX_INPUTS && TXF_COUNT(call.boxes) == TXF_MAX_BOXES &&
                      sizeof call.boxes[0] == sizeof(txf_bricks),
                  "call.h mirrors the neutral layer");
    for (int i = 0; i < kernel->input_count; i++) call.inputs[i] = memory_of(launch->inputs[i]);
    int most_bricks = 0;
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        txf_bricks bricks =
            kernel->tile ? txf_bricks_for_tiles(box, TXF_CUDA_TILE_ROWS) : txf_bricks_for_gather(box);
        memcpy(&call.boxes[i], &bricks, sizeof bricks);
        most_bricks = txf_max(most_bricks, bricks.count[0] * bricks.count[1] * bricks.count[2]);
    }
    const txf_cu *cu = enter(kernel->device);
    const module *self = kernel->state;
    void *arguments[] = {&call, (void *)launch->parameters};
    int result = cu->LaunchKernel(self->entry, (unsigned)most_bricks, (unsigned)launch->region.count, 1,
                                  kernel->tile ? TXF_TILE_LANES : TXF_BRICK_THREADS,
                                  kernel->tile ? TXF_CUDA_TILE_ROWS : 1, 1, 0, NULL, arguments, NULL);
    return txf_cu_check(cu, result, "launch a kernel", error);
}

const txf_backend txf_cuda_backend = {
    .name = "cuda",
    .runs_tiles = true,
    .list = list,
    .open = open_device,
    .close = close_device,
    .finish = finish,
    .pack = txf_cuda_pack,
    .field_create = field_create,
    .field_destroy = field_destroy,
    .field_fill = field_fill,
    .plane_write = plane_write,
    .plane_read = plane_read,
    .kernel_create = kernel_create,
    .kernel_destroy = kernel_destroy,
    .kernel_run = kernel_run,
};
