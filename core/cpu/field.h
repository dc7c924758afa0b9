// A field in the host's memory, arranged as txf_cpu_array says. Its state is its values.
#pragma once

#include "core/cpu/cpu.h"
#include "core/device/backend.h"

txf_cpu_array txf_cpu_array_of(const txf_field *field);

// Writes cells along x to one channel. If `streams`, the stores are non-temporal, which saves reading what
// they replace; the thread must then call txf_cpu_fence before another reads them.
void txf_cpu_put(const txf_cpu_array *array, int channel, const int first[3], int count, const float *values,
                 bool streams);
void txf_cpu_fence(void);

// Prefetches the cache lines at the ends of a run. They are only partly written, so they must be read, which
// would stall every later store.
void txf_cpu_prefetch_ends(const txf_cpu_array *array, const int first[3], int count);

txf_packing txf_cpu_pack(const txf_device *device, const txf_layout *layout);
bool txf_cpu_field_create(txf_field *field, txf_error *error);
void txf_cpu_field_destroy(txf_field *field);
bool txf_cpu_field_fill(txf_field *field, float value, txf_error *error);
bool txf_cpu_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error);
bool txf_cpu_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error);
