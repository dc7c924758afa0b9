#include "core/cpu/compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"

static const char *target_attribute(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return "__attribute__((target(\"avx512f\")))";
    if (__builtin_cpu_supports("avx2")) return "__attribute__((target(\"avx2\")))";
#endif
    return "";
}

bool txf_cpu_source(txf_source *source, const txf_kernel *kernel, txf_error *error) {
    *source = (txf_source){0};
    if (!txf_source_begin(source, error)) return false;
    fprintf(source->out, "#define RUN_ROW run_row\n#define ONLY_TARGET %s\n", target_attribute());
    if (txf_source_add_file(source, "core/cpu/prelude.h", error) &&
        (!kernel->text || txf_source_add_file(source, "core/cpu/functions.h", error)) &&
        txf_source_add_kernel(source, kernel, error))
        txf_source_add_file(source, "core/cpu/loop.h", error);
    return txf_source_end(source, error);
}

// Returns its exit status. The shell splits $CC into words, as make does; the folder is only an argument.
static int run_compiler(const char *folder) {
    static const char COMMAND[] =
        "exec ${CC:-cc} " TXF_CPU_FLAGS
        " -w -fPIC -shared \"$0/kernel.c\" -lm -o \"$0/kernel.so\" >\"$0/log\" 2>&1";
    char *words[] = {"sh", "-c", (char *)COMMAND, (char *)folder, NULL};
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, "/bin/sh", NULL, NULL, words, environ) != 0) return -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void *build(const txf_source *source, const char *name, const char *folder, txf_error *error) {
    enum { NOT_FOUND = 127 };
    txf_path path = txf_path_join(folder, "kernel.c");
    FILE *file = txf_file_create(path.text, error);
    if (file) fputs(source->text, file);
    if (!file || !txf_file_close(file, path.text, error)) return NULL;
    int status = run_compiler(folder);
    if (status == NOT_FOUND || status < 0) {
        txf_error_set(error, TXF_NO_DEVICE,
                      "the cpu back end needs a C compiler for %s; install gcc, name another in CC, or use "
                      "--backend fragment",
                      name);
        return NULL;
    }
    char *log = status ? txf_file_read(txf_path_join(folder, "log").text, &(size_t){0}, error) : NULL;
    if (log) txf_source_fail(source, name, log, error);
    free(log);
    void *library = status ? NULL : dlopen(txf_path_join(folder, "kernel.so").text, RTLD_NOW | RTLD_LOCAL);
    if (!status && !library)
        txf_error_set(error, TXF_FAILED, "%s; TMPDIR must name a folder whose files may be run", dlerror());
    return library;
}

void *txf_cpu_compile(const txf_kernel *kernel, txf_cpu_run **run, txf_error *error) {
    const char *scratch = getenv("TMPDIR");
    txf_path folder = txf_path_join(scratch && scratch[0] ? scratch : P_tmpdir, "texelflow-XXXXXX");
    if (!mkdtemp(folder.text)) {
        txf_cannot_write(folder.text, error);
        return NULL;
    }
    txf_source source;
    void *library = NULL;
    if (txf_cpu_source(&source, kernel, error)) library = build(&source, kernel->variant, folder.text, error);
    free(source.text);
    static const char *const made[] = {"kernel.c", "kernel.so", "log", ""};
    for (int i = 0; i < TXF_COUNT(made); i++) remove(txf_path_join(folder.text, made[i]).text);
    void *function = library ? dlsym(library, "run_row") : NULL;
    memcpy(run, &function, sizeof function);
    return library;
}
