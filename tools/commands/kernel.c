#include <stdlib.h>
#include <string.h>

#include "core/program/build.h"
#include "core/simulation/program_run.h"
#include "core/simulation/show_source.h"
#include "tools/commands/options.h"
#include "tools/live/live.h"

// Each file once: `shown` is the set of their paths.
static void show_kernel_files(const txf_instruction *i, json_t *shown, txf_error *error) {
    for (; i && !error->status; i = i->next) {
        show_kernel_files(i->body, shown, error);
        if (i->kind != TXF_RUN_KERNEL || json_object_get(shown, i->path)) continue;
        json_object_set_new_nocheck(shown, i->path, json_true());
        char *text = txf_file_read(i->path, &(size_t){0}, error);
        if (text) printf("// ======== %s, as written\n%s\n", basename(i->path), text);
        free(text);
    }
}

static bool make_kernels(const void *subject, txf_context *context, txf_error *error) {
    txf_program *program = *(txf_program *const *)subject;
    txf_lattice *lattice = txf_context_lattice(context, program->cells, error);
    bool ok = lattice && txf_program_build(program, lattice, error);
    txf_lattice_destroy(lattice);
    return ok;
}

static void show_source(txf_program *program, const txf_context *context, txf_error *error) {
    json_t *shown = json_object();
    show_kernel_files(program->instructions, shown, error);
    json_decref(shown);
    if (!error->status) txf_show_source(context, make_kernels, &program, error);
}

bool txf_kernel_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        "PROGRAM",
        "Run your own kernels, as a YAML file lays out. 'texelflow example heat' prints one to start from.",
        TXF_OUT | TXF_OVERWRITE | TXF_SET | TXF_STEPS | TXF_BACKEND | TXF_DEVICE | TXF_RANK_OPTIONS |
            TXF_SERVE | TXF_TRACE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_context context = txf_options_context(&options, invocation->world);
    txf_path folder;
    txf_run_options run = txf_options_run(&options, invocation, &folder);
    txf_live_page page = {.port = (int)fmax((double)options.port, 0)};
    txf_viewer viewer = txf_live_program_viewer(&page);
    txf_program *program = txf_program_load(options.argument, options.settings, error);
    if (program && options.show_source)
        show_source(program, &context, error);
    else if (program)
        txf_program_run(program, &context, &run, options.serve ? &viewer : NULL, error);
    txf_context_stop(&context);
    txf_program_destroy(program);
    return error->status == TXF_OK;
}
