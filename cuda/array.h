// A field in device memory: one array for each plane, end to end, with padded rows.
#pragma once

#include "core/device/backend.h"

// Cell (x, y, z) is element x + y * row + z * slice + origin of each plane. An element holds a cell's values.
typedef struct txf_cuda_array {
    long long origin, row, slice, elements;
} txf_cuda_array;

txf_cuda_array txf_cuda_arrange(const txf_layout *layout);
txf_packing txf_cuda_pack(const txf_device *device, const txf_layout *layout);
