// A user's kernels: adding them, and running them.
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/program/subset.h"
#include "core/program/wrapper.h"

static bool choose_fields(txf_lattice *lattice, txf_user_kernel *stage, const char *name, const bool *reads,
                          txf_error *error) {
    enum { MOST_TEXTURES = 16 }; // that OpenGL must let a shader sample
    for (int i = 0, count = 0, textures = 0; reads && i < lattice->field_count; i++) {
        txf_user_field *variable = &lattice->fields[i];
        if (!reads[i]) continue;
        textures += txf_divide_up(txf_user_field_layout(variable)->channels, 4);
        if (count == TXF_MAX_INPUTS || textures > MOST_TEXTURES)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s reads too much: the limit is %d fields, whose channels fill %d textures of "
                            "four. Fields can be joined as the channels of one",
                            name, TXF_MAX_INPUTS, MOST_TEXTURES);
        stage->reads[count++] = variable;
        stage->swaps |= variable == stage->writes;
    }
    txf_user_field *writes = stage->writes;
    if (stage->swaps && !writes->spare)
        txf_lattice_declare(lattice, &writes->spare,
                            (txf_declaration){writes->name, .layout = *txf_user_field_layout(writes)}, error);
    return !error->status;
}

static bool compile(txf_lattice *lattice, txf_user_kernel *stage, const char *name, const char *text,
                    txf_error *error) {
    txf_pass_options options = {{basename(name), txf_wrapper_write(lattice, stage, text, error),
                                 .coarsen = true,
                                 .parameter_bytes = (size_t)lattice->parameter_count * sizeof(float)},
                                .output = stage->swaps ? &stage->writes->spare : &stage->writes->now};
    for (int i = 0; i < TXF_MAX_INPUTS && stage->reads[i]; i++) options.inputs[i] = &stage->reads[i]->now;
    txf_error cause = {0};
    if (options.kernel.text) stage->pass = txf_pass_create(&lattice->registry, options, &cause);
    if (cause.status)
        txf_error_set(error, cause.status, "%s%s", cause.message,
                      cause.status == TXF_BAD_INPUT ? TXF_SUBSET_NOTE : "");
    return stage->pass != NULL;
}

int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_user_field *writes, txf_error *error) {
    txf_user_kernel stage = {.writes = writes};
    if (lattice->kernel_count == TXF_MAX_USER_KERNELS)
        txf_error_set(error, TXF_BAD_INPUT, "a lattice has at most %d kernels", TXF_MAX_USER_KERNELS);
    if (!error->status && choose_fields(lattice, &stage, name, reads, error) &&
        compile(lattice, &stage, name, text, error))
        lattice->kernels[lattice->kernel_count++] = stage;
    return lattice->ranks->agree(lattice->ranks, error) ? lattice->kernel_count - 1 : -1;
}

int txf_lattice_add_kernel(txf_lattice *lattice, const char *path, const char *text, const char *writes,
                           txf_error *error) {
    txf_subset_check passage = {.lattice = lattice,
                                .writes = txf_lattice_find(lattice, writes, error),
                                .path = path ? path : "kernel",
                                .line = 1};
    if (!passage.writes) return -1;
    size_t size = text ? strlen(text) : 0;
    char *file = text ? NULL : txf_file_read(passage.path, &size, error);
    char *passed = text || file ? txf_subset_translate(&passage, text ? text : file, size, error) : NULL;
    int number = txf_lattice_compile(lattice, passage.path, passed, passage.reads, passage.writes, error);
    free(passed);
    free(file);
    return number;
}

static void run(txf_lattice *lattice, const txf_user_kernel *stage, txf_error *error) {
    txf_user_field *writes = stage->writes;
    for (int i = 0; i < TXF_MAX_INPUTS && stage->reads[i]; i++)
        if (!txf_user_field_refresh(lattice, stage->reads[i], error)) return;
    if (!txf_pass_run(stage->pass, lattice->block, lattice->parameters, error)) return;
    if (stage->swaps) txf_swap_fields(&writes->now, &writes->spare);
    writes->stale = true;
}

bool txf_lattice_run(txf_lattice *lattice, int kernel, txf_error *error) {
    if (!txf_lattice_is_ok(lattice, error)) return false;
    if (kernel >= 0 && kernel < lattice->kernel_count)
        run(lattice, &lattice->kernels[kernel], error);
    else
        txf_error_set(error, TXF_BAD_INPUT, "there is no kernel number %d", kernel);
    return txf_lattice_is_ok(lattice, error);
}
