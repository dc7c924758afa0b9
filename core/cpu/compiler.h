// Run-time compilation of user kernels: the system's C compiler builds each as a shared library.
#pragma once

#include "core/cpu/call.h"
#include "core/device/source.h"

// The caller frees source->text.
bool txf_cpu_source(txf_source *source, const txf_kernel *kernel, txf_error *error);

// Returns the library, for dlclose.
void *txf_cpu_compile(const txf_kernel *kernel, txf_cpu_run **run, txf_error *error);

#define TXF_CPU_FLAGS "-std=c11 -O3 -fno-math-errno -fno-trapping-math"
