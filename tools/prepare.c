#include <sys/stat.h>

#include "core/base/file.h"
#include "core/scene/prepare.h"
#include "core/scene/scene.h"
#include "tools/options.h"

static bool check_folder(const txf_options *options, txf_error *error) {
    static const char *const written[] = {"case.yaml", "voxels.h5", "profile.csv"};
    struct stat input, output;
    for (int i = 0; i < TXF_COUNT(written); i++) {
        txf_path path = txf_path_join(options->out, written[i]);
        if (stat(path.text, &output) != 0) continue;
        if (stat(options->argument, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s is the case being prepared; give another folder with --out", path.text);
        if (!options->overwrite)
            return txf_fail(error, TXF_BAD_INPUT,
                            "%s exists; give another folder with --out, or replace it with --overwrite",
                            path.text);
    }
    return txf_folder_create(options->out, error);
}

bool txf_prepare(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {"CASE",
                                      "Write the case in local metres, with its geometry as voxels, into a "
                                      "folder that runs on any machine.",
                                      TXF_OUT | TXF_OVERWRITE | TXF_SET};
    txf_options options = txf_options_parse(invocation, &syntax);
    if (!options.out) return txf_fail(error, TXF_BAD_INPUT, "prepare needs a folder to write to: --out DIR");
    txf_scene *scene = txf_scene_create(txf_case_load(options.argument, options.settings, error), error);
    bool ok = scene && check_folder(&options, error) && txf_case_prepare(scene->c, options.out, error);
    for (int i = 0; ok && i < scene->c->warning_count; i++)
        fprintf(stderr, "Warning: %s\n", scene->c->warnings[i]);
    if (ok) printf("The prepared case is %s/case.yaml. Copy the whole folder.\n", options.out);
    txf_scene_destroy(scene);
    return ok;
}
