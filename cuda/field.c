#include "cuda/field.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/half.h"
#include "cuda/array.h"

bool txf_cuda_field_create(txf_field *field, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(field->device);
    field->state = txf_allocate(1, sizeof(uint64_t), error);
    return field->state && txf_cu_check(cu, cu->MemAlloc_v2(field->state, (size_t)field->packing.bytes),
                                        "allocate a field", error);
}

void txf_cuda_field_destroy(txf_field *field) {
    if (txf_cuda_memory(field)) txf_cuda_enter(field->device)->MemFree_v2(txf_cuda_memory(field));
    free(field->state);
}

bool txf_cuda_field_fill(txf_field *field, float value, txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(field->device);
    size_t bytes = (size_t)field->packing.bytes;
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t memory = txf_cuda_memory(field);
    txf_format format = field->packing.format;
    int result = format == TXF_UINT8     ? cu->MemsetD8_v2(memory, (unsigned char)value, bytes)
                 : format == TXF_FLOAT16 ? cu->MemsetD16_v2(memory, txf_half_from(value), bytes / 2)
                                         : cu->MemsetD32_v2(memory, bits, bytes / sizeof bits);
    return txf_cu_check(cu, result, "fill a field", error);
}

static bool copy_box(const txf_field *field, int plane, txf_box box, const void *data, bool to_device,
                     txf_error *error) {
    const txf_cu *cu = txf_cuda_enter(field->device);
    txf_cuda_array array = txf_cuda_arrange(&field->layout);
    size_t value_bytes = txf_format_size(field->packing.format),
           element_bytes = (size_t)field->packing.width[plane] * value_bytes;
    size_t plane_start = (size_t)(array.elements * plane * field->packing.width[0]) * value_bytes;
    size_t first = (size_t)(array.origin + box.lo[0] + box.lo[1] * array.row + box.lo[2] * array.slice);
    txf_cu_copy copy = {.width_bytes = (size_t)txf_box_size(box, 0) * element_bytes,
                        .height = (size_t)txf_box_size(box, 1),
                        .depth = (size_t)txf_box_size(box, 2)};
    txf_cu_side host = {
        .memory_type = TXF_CU_MEMORY_HOST, .host = data, .pitch = copy.width_bytes, .height = copy.height};
    txf_cu_side device = {.memory_type = TXF_CU_MEMORY_DEVICE,
                          .device = txf_cuda_memory(field) + plane_start + first * element_bytes,
                          .pitch = (size_t)array.row * element_bytes,
                          .height = (size_t)(array.slice / array.row)};
    copy.from = to_device ? host : device;
    copy.to = to_device ? device : host;
    return txf_cu_check(cu, cu->Memcpy3D_v2(&copy), to_device ? "write to a field" : "read a field", error);
}

bool txf_cuda_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    if (field->packing.format != TXF_FLOAT16) return copy_box(field, plane, box, data, true, error);
    size_t count = txf_box_cells(box) * (size_t)field->packing.width[plane];
    uint16_t *halves = txf_allocate(count, sizeof *halves, error);
    if (!halves) return false;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) halves[i] = txf_half_from(((const float *)data)[i]);
    bool ok = copy_box(field, plane, box, halves, true, error);
    free(halves);
    return ok;
}

bool txf_cuda_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    if (field->packing.format != TXF_FLOAT16) return copy_box(field, plane, box, data, false, error);
    size_t count = txf_box_cells(box) * (size_t)field->packing.width[plane];
    uint16_t *halves = txf_allocate(count, sizeof *halves, error);
    if (!halves) return false;
    bool ok = copy_box(field, plane, box, halves, false, error);
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) ((float *)data)[i] = txf_half_value(halves[i]);
    free(halves);
    return ok;
}
