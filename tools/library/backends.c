#include "tools/library/backends.h"

#include "core/cpu/cpu.h"
#include "cuda/cuda.h"
#include "glsl/glsl.h"

const txf_backend *const txf_backends[] = {
    &txf_cuda_backend,
#ifdef TXF_WITH_EGL
    &txf_compute_backend, &txf_fragment_backend,
#endif
    &txf_cpu_backend,     NULL,
};
