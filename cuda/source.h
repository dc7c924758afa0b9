// The CUDA text of a kernel. It needs no device, so every kernel can be compiled anywhere.
#pragma once

#include "core/device/source.h"

// The entry point is named "entry". The caller frees source->text.
bool txf_cuda_source(txf_source *source, const txf_kernel *kernel, txf_error *error);
