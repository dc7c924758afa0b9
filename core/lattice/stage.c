// A user's kernels: adding them, and running them.
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/lattice/subset.h"
#include "core/lattice/wrapper.h"

static bool choose_fields(txf_lattice *lattice, txf_stage *stage, const char *name, const bool *reads,
                          txf_error *error) {
    enum { MOST_TEXTURES = 16 }; // that OpenGL must let a shader sample
    for (int i = 0, count = 0, textures = 0; reads && i < lattice->variable_count; i++) {
        txf_variable *variable = &lattice->variables[i];
        if (!reads[i]) continue;
        textures += txf_divide_up(txf_variable_layout(variable)->channels, 4);
        if (count == TXF_MAX_INPUTS || textures > MOST_TEXTURES)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s reads too much: the limit is %d fields, whose channels fill %d textures of "
                            "four. Fields can be joined as the channels of one",
                            name, TXF_MAX_INPUTS, MOST_TEXTURES);
        stage->reads[count++] = variable;
        stage->swaps |= variable == stage->writes;
    }
    txf_variable *writes = stage->writes;
    if (stage->swaps && !writes->spare)
        writes->spare = txf_lattice_allocate(lattice, txf_variable_layout(writes), writes->name, error);
    return !error->status;
}

static bool compile(txf_lattice *lattice, txf_stage *stage, const char *name, const char *text,
                    txf_error *error) {
    txf_kernel_options options = {.name = basename(name),
                                  .text = txf_wrapper_write(lattice, stage, text, error),
                                  .light = true,
                                  .output = stage->writes->now,
                                  .parameter_bytes = (size_t)lattice->parameter_count * sizeof(float)};
    for (int i = 0; i < TXF_MAX_INPUTS && stage->reads[i]; i++) options.inputs[i] = stage->reads[i]->now;
    txf_error cause = {0};
    if (options.text) stage->kernel = txf_kernel_create(lattice->device, &options, &cause);
    if (cause.status)
        txf_error_set(error, cause.status, "%s%s", cause.message,
                      cause.status == TXF_BAD_INPUT ? TXF_SUBSET_NOTE : "");
    return stage->kernel != NULL;
}

int txf_lattice_compile(txf_lattice *lattice, const char *name, const char *text, const bool *reads,
                        txf_variable *writes, txf_error *error) {
    txf_stage stage = {.writes = writes};
    if (lattice->stage_count == TXF_MAX_STAGES)
        txf_error_set(error, TXF_BAD_INPUT, "a lattice has at most %d kernels", TXF_MAX_STAGES);
    if (!error->status && choose_fields(lattice, &stage, name, reads, error) &&
        compile(lattice, &stage, name, text, error))
        lattice->stages[lattice->stage_count++] = stage;
    return lattice->ranks->agree(lattice->ranks, error) ? lattice->stage_count - 1 : -1;
}

int txf_lattice_add_kernel(txf_lattice *lattice, const char *path, const char *text, const char *writes,
                           txf_error *error) {
    txf_passage passage = {.lattice = lattice,
                           .writes = txf_lattice_find(lattice, writes, error),
                           .path = path ? path : "kernel",
                           .line = 1};
    if (!passage.writes) return -1;
    size_t size = text ? strlen(text) : 0;
    char *file = text ? NULL : txf_file_read(passage.path, &size, error);
    char *passed = text || file ? txf_subset_pass(&passage, text ? text : file, size, error) : NULL;
    int number = txf_lattice_compile(lattice, passage.path, passed, passage.reads, passage.writes, error);
    free(passed);
    free(file);
    return number;
}

static void run(txf_lattice *lattice, const txf_stage *stage, txf_error *error) {
    txf_variable *writes = stage->writes;
    txf_launch launch = {.output = stage->swaps ? writes->spare : writes->now,
                         .region = txf_region_of(lattice->block),
                         .parameters = lattice->parameters};
    for (int i = 0; i < TXF_MAX_INPUTS && stage->reads[i]; i++) {
        if (!txf_variable_refresh(lattice, stage->reads[i], error)) return;
        launch.inputs[i] = stage->reads[i]->now;
    }
    if (!txf_kernel_run(stage->kernel, &launch, error)) return;
    if (stage->swaps) writes->spare = writes->now;
    writes->now = launch.output;
    writes->stale = true;
}

bool txf_lattice_run(txf_lattice *lattice, int kernel, txf_error *error) {
    if (!txf_lattice_sound(lattice, error)) return false;
    if (kernel >= 0 && kernel < lattice->stage_count)
        run(lattice, &lattice->stages[kernel], error);
    else
        txf_error_set(error, TXF_BAD_INPUT, "there is no kernel number %d", kernel);
    return txf_lattice_sound(lattice, error);
}
