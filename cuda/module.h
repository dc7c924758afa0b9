// A kernel's CUDA module. Nested levels have a hundred kernels, so they are queued and compiled side by side.
#pragma once

#include "cuda/context.h"

bool txf_cuda_module_create(txf_kernel *kernel, txf_error *error);
void txf_cuda_module_destroy(txf_kernel *kernel);

// The kernel's function, or NULL. This compiles all that are queued on its device.
void *txf_cuda_module_entry(const txf_kernel *kernel, txf_error *error);
