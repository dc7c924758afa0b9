#include "cuda/nvrtc.h"

#include <stdlib.h>

#include "core/base/library.h"

#define SYMBOL(name) \
    { "nvrtc" #name, offsetof(txf_nvrtc, name) }

static bool knows(const txf_nvrtc *nvrtc, int capability) {
    int count = 0, known[64];
    if (nvrtc->GetNumSupportedArchs(&count) != 0 || count > TXF_COUNT(known) ||
        nvrtc->GetSupportedArchs(known) != 0)
        return false;
    while (count && known[count - 1] != capability) count--;
    return count;
}

bool txf_nvrtc_load(txf_nvrtc *nvrtc, int capability, txf_error *error) {
    static const txf_symbol symbols[] = {
        SYMBOL(CreateProgram),     SYMBOL(DestroyProgram),
        SYMBOL(CompileProgram),    SYMBOL(GetProgramLogSize),
        SYMBOL(GetProgramLog),     SYMBOL(GetNumSupportedArchs),
        SYMBOL(GetSupportedArchs), SYMBOL(GetCUBINSize),
        SYMBOL(GetCUBIN),          {0},
    };
    static const char *const installed[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                            "libnvrtc.so", NULL};
    const char *const named[] = {getenv("TEXELFLOW_NVRTC"), NULL};
    txf_error absence = {0};
    bool any = false;
    for (const char *const *name = named[0] && named[0][0] ? named : installed; *name; name++) {
        if (!txf_library_load((const char *[]){*name, NULL}, symbols, nvrtc,
                              "install NVRTC 11.2 or later, or give its path in TEXELFLOW_NVRTC", &absence))
            continue;
        if (knows(nvrtc, capability)) return true;
        any = true;
    }
    if (!any) return txf_fail(error, TXF_NO_DEVICE, "%s", absence.message);
    return txf_fail(error, TXF_NO_DEVICE,
                    "no NVRTC here compiles for compute capability %d.%d; install one that does, or give its "
                    "path in TEXELFLOW_NVRTC. "
                    "CUDA 11 starts at 3.5, CUDA 12 at 5.0, and CUDA 13 at 7.5",
                    capability / 10, capability % 10);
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
    if (result != 0 || nvrtc->GetCUBINSize(program, &size) != 0)
        report(nvrtc, program, name, source, error);
    else
        code = txf_allocate(size, 1, error);
    if (code) nvrtc->GetCUBIN(program, code);
    if (program) nvrtc->DestroyProgram(&program);
    return code;
}
