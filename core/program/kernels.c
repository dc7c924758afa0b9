// User kernels: compiling and running them.
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/program/subset.h"
#include "core/program/wrapper.h"

static bool bind_fields(txf_lattice *lattice, txf_user_kernel *kernel, const char *name, const bool *reads,
                        txf_error *error) {
    enum { MAX_TEXTURES = 16 }; // the texture units that OpenGL guarantees
    for (int i = 0, count = 0, textures = 0; reads && i < lattice->field_count; i++) {
        txf_user_field *field = &lattice->fields[i];
        if (!reads[i]) continue;
        textures += txf_divide_up(txf_user_field_layout(field)->channels, 4);
        if (count == TXF_MAX_INPUTS || textures > MAX_TEXTURES)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s reads too much: the limit is %d fields, whose channels fill %d textures of "
                            "four. Fields can be joined as the channels of one",
                            name, TXF_MAX_INPUTS, MAX_TEXTURES);
        kernel->reads[count++] = field;
        kernel->swaps |= field == kernel->writes;
    }
    txf_user_field *writes = kernel->writes;
    if (kernel->swaps && !writes->spare)
        txf_lattice_declare(lattice, &writes->spare,
                            (txf_declaration){writes->name, .layout = *txf_user_field_layout(writes)}, error);
    return !error->status;
}

static bool compile(txf_lattice *lattice, txf_user_kernel *kernel, const char *name, const char *text,
                    txf_error *error) {
    txf_pass_options options = {{basename(name), txf_wrapper_write(lattice, kernel, text, error),
                                 .coarsen = true,
                                 .parameter_bytes = (size_t)lattice->parameter_count * sizeof(float)},
                                .output = kernel->swaps ? &kernel->writes->spare : &kernel->writes->now};
    for (int i = 0; i < TXF_MAX_INPUTS && kernel->reads[i]; i++) options.inputs[i] = &kernel->reads[i]->now;
    txf_error cause = {0};
    if (options.kernel.text) kernel->pass = txf_pass_create(&lattice->registry, options, &cause);
    if (cause.status)
        txf_error_set(error, cause.status, "%s%s", cause.message,
                      cause.status == TXF_BAD_INPUT ? TXF_SUBSET_NOTE : "");
    return kernel->pass != NULL;
}

int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_user_field *writes, txf_error *error) {
    txf_user_kernel kernel = {.writes = writes};
    if (lattice->kernel_count == TXF_MAX_USER_KERNELS)
        txf_error_set(error, TXF_BAD_INPUT, "a lattice has at most %d kernels", TXF_MAX_USER_KERNELS);
    if (!error->status && bind_fields(lattice, &kernel, name, reads, error) &&
        compile(lattice, &kernel, name, text, error))
        lattice->kernels[lattice->kernel_count++] = kernel;
    return lattice->ranks->agree(lattice->ranks, error) ? lattice->kernel_count - 1 : -1;
}

int txf_lattice_add_kernel(txf_lattice *lattice, const char *path, const char *text, const char *writes,
                           txf_error *error) {
    txf_subset_check check = {.lattice = lattice, .path = path ? path : "kernel", .line = 1};
    check.writes = txf_lattice_find(lattice, writes, error);
    if (!check.writes) return -1;
    size_t size = text ? strlen(text) : 0;
    char *file = text ? NULL : txf_file_read(check.path, &size, error);
    char *source = text || file ? txf_subset_translate(&check, text ? text : file, size, error) : NULL;
    int number = txf_lattice_compile(lattice, check.path, source, check.reads, check.writes, error);
    free(source);
    free(file);
    return number;
}

static void run(txf_lattice *lattice, const txf_user_kernel *kernel, txf_error *error) {
    txf_user_field *writes = kernel->writes;
    for (int i = 0; i < TXF_MAX_INPUTS && kernel->reads[i]; i++)
        if (!txf_user_field_refresh(lattice, kernel->reads[i], error)) return;
    if (!txf_pass_run(kernel->pass, lattice->block, lattice->parameters, error)) return;
    if (kernel->swaps) txf_swap_fields(&writes->now, &writes->spare);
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
