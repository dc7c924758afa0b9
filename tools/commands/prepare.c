#include "core/case/prepare.h"
#include "core/case/model_build.h"
#include "core/io/staging.h"
#include "tools/commands/options.h"

// Files are staged, so nothing is replaced until all are complete. None may overwrite an input.
static bool write_folder(txf_case *c, const txf_options *options, txf_error *error) {
    txf_staging stage = {0};
    bool ok = txf_staging_open(&stage, options->out, error) && txf_case_prepare(c, stage.path.text, error);
    json_t *names = ok ? txf_folder_list(stage.path.text) : NULL;
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        txf_path path = txf_path_join(options->out, json_string_value(json_array_get(names, i)));
        ok = txf_inputs_protect(&c->inputs, path.text, "folder with --out", error) &&
             txf_may_write(path.text, options, error);
    }
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        ok = txf_staging_move(&stage, name, name, error);
    }
    json_decref(names);
    txf_staging_close(&stage);
    return ok;
}

bool txf_prepare_command(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"CASE",
                                      "Write the case in local metres, with its geometry as voxels, into a "
                                      "folder that runs on any machine.",
                                      TXF_OUT | TXF_OVERWRITE | TXF_SET};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (!options.out) return txf_fail(error, TXF_BAD_INPUT, "prepare needs a folder to write to: --out DIR");
    txf_model *model = txf_model_create(txf_case_load(options.argument, options.settings, error), error);
    bool ok = model && write_folder(model->c, &options, error);
    for (int i = 0; ok && i < model->c->warnings.count; i++)
        fprintf(stderr, "Warning: %s\n", model->c->warnings.lines[i]);
    if (ok) printf("The prepared case is %s/case.yaml. Copy the whole folder.\n", options.out);
    txf_model_destroy(model);
    return ok;
}
