#include "cuda/nvrtc.h"

#include <stdlib.h>

#include "core/base/library.h"

#define SYMBOL(name) \
    { "nvrtc" #name, offsetof(txf_nvrtc, name) }

enum { INVALID_OPTION = 5 };

bool txf_nvrtc_load(txf_nvrtc *nvrtc, txf_error *error) {
    static const txf_symbol symbols[] = {
        SYMBOL(CreateProgram), SYMBOL(DestroyProgram), SYMBOL(CompileProgram), SYMBOL(GetProgramLogSize),
        SYMBOL(GetProgramLog), SYMBOL(GetCUBINSize),   SYMBOL(GetCUBIN),       {0},
    };
    static const char *const installed[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                            "libnvrtc.so", NULL};
    const char *const named[] = {getenv("TEXELFLOW_NVRTC"), NULL};
    return txf_library_load(named[0] && named[0][0] ? named : installed, symbols, nvrtc,
                            "install NVRTC 11.2 or later, or give its path in TEXELFLOW_NVRTC", error);
}

static void report(const txf_nvrtc *nvrtc, void *program, const char *name, const txf_source *source,
                   txf_error *error) {
    size_t size = 0;
    nvrtc->GetProgramLogSize(program, &size);
    char *log = txf_allocate(size + 1, 1, error);
    if (!log) return;
    nvrtc->GetProgramLog(program, log);
    txf_source_fail(source, name, log, error);
    free(log);
}

char *txf_nvrtc_compile(const txf_nvrtc *nvrtc, const char *name, const txf_source *source, int capability,
                        txf_error *error) {
    char architecture[64];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=sm_%d", capability);
    const char *options[] = {architecture, TXF_NVRTC_OPTIONS(, )};
    void *program = NULL;
    int result = nvrtc->CreateProgram(&program, source->text, "kernel.cu", 0, NULL,
                                      NULL); // a name that begins with - would be an option
    if (result == 0) result = nvrtc->CompileProgram(program, TXF_COUNT(options), options);

    char *code = NULL;
    size_t size = 0;
    if (result == INVALID_OPTION)
        txf_error_set(error, TXF_NO_DEVICE,
                      "this NVRTC cannot compile for compute capability %d.%d; name one that can in "
                      "TEXELFLOW_NVRTC (CUDA 13 starts at 7.5)",
                      capability / 10, capability % 10);
    else if (result != 0 || nvrtc->GetCUBINSize(program, &size) != 0)
        report(nvrtc, program, name, source, error);
    else
        code = txf_allocate(size, 1, error);
    if (code) nvrtc->GetCUBIN(program, code);
    if (program) nvrtc->DestroyProgram(&program);
    return code;
}
