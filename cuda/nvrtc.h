// NVIDIA's run-time compiler. It needs no GPU.
#pragma once

#include "core/device/source.h"

// Each function is the one of NVIDIA's reference with "nvrtc" before its name, and returns 0 on success.
typedef struct txf_nvrtc {
    int (*CreateProgram)(void **program, const char *source, const char *name, int header_count,
                         const char *const *headers, const char *const *header_names);
    int (*DestroyProgram)(void **program);
    int (*CompileProgram)(void *program, int option_count, const char *const *options);
    int (*GetProgramLogSize)(void *program, size_t *size);
    int (*GetProgramLog)(void *program, char *log);
    int (*GetNumSupportedArchs)(int *count);
    int (*GetSupportedArchs)(int *capabilities);
    int (*GetCUBINSize)(void *program, size_t *size);
    int (*GetCUBIN)(void *program, char *code);
} txf_nvrtc;

// Loads the library that TEXELFLOW_NVRTC names, or else the newest installed one that knows a compute
// capability such as 90.
bool txf_nvrtc_load(txf_nvrtc *nvrtc, int capability, txf_error *error);

// Machine code for a compute capability such as 90. The caller frees it.
char *txf_nvrtc_compile(const txf_nvrtc *nvrtc, const char *name, const txf_source *source, int capability,
                        txf_error *error);

// With something between each two. Division and roots are within two units in the last place, as in a shader.
#define TXF_NVRTC_OPTIONS(...) \
    "--std=c++17" __VA_ARGS__ "--prec-div=false" __VA_ARGS__ "--prec-sqrt=false" __VA_ARGS__ "--ftz=true"
