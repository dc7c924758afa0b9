// A field on the CUDA back end: one allocation, arranged as array.h says.
#pragma once

#include "cuda/context.h"

static inline uint64_t txf_cuda_memory(const txf_field *field) { return *(const uint64_t *)field->state; }

bool txf_cuda_field_create(txf_field *field, txf_error *error);
void txf_cuda_field_destroy(txf_field *field);
bool txf_cuda_field_fill(txf_field *field, float value, txf_error *error);
bool txf_cuda_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error);
bool txf_cuda_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error);
