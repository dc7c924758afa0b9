#include "core/output/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <jansson.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/output/checkpoint.h"

static const char *const RUN_FILES[] = {"case.yaml",
                                        "summary.json",
                                        "probes.csv",
                                        "forces.csv",
                                        "probe_series.csv",
                                        "final.vtkhdf",
                                        "mean.vtkhdf",
                                        "speed_[0-9]*m.png",
                                        "concentration_[0-9]*m.png",
                                        TXF_CHECKPOINT_NAME,
                                        "final.vtkhdf.part",
                                        "mean.vtkhdf.part",
                                        (TXF_CHECKPOINT_NAME ".part")};

// The next file in the folder that has the name of one of a run's, other than the checkpoint being resumed.
static const char *next_run_file(DIR *folder, txf_earlier_run earlier) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (earlier == TXF_RESUME_RUN && strcmp(entry->d_name, TXF_CHECKPOINT_NAME) == 0) continue;
        for (int i = 0; i < TXF_COUNT(RUN_FILES); i++)
            if (fnmatch(RUN_FILES[i], entry->d_name, 0) == 0) return entry->d_name;
    }
    return NULL;
}

// A run writes its summary before anything else.
static bool holds_run(const char *folder) {
    json_t *summary = json_load_file(txf_path_join(folder, "summary.json").text, 0, NULL);
    bool ours = json_object_get(summary, "backend") && json_object_get(summary, "dt_s");
    json_decref(summary);
    return ours;
}

bool txf_run_folder_check(const char *folder, txf_earlier_run earlier, txf_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || txf_fail(error, TXF_BAD_INPUT,
                                           "cannot use %s as the run's folder: %s; give another with --out",
                                           folder, strerror(errno));
    const char *name = next_run_file(listing, earlier);
    if (name && !holds_run(folder))
        txf_error_set(
            error, TXF_BAD_INPUT,
            "%s/%s is not from a run, and a run there would replace it; give another folder with --out",
            folder, name);
    else if (name && earlier == TXF_KEEP_RUN)
        txf_error_set(error, TXF_BAD_INPUT,
                      "%s already holds a run; give another folder with --out, go on with --resume, or "
                      "replace it with --overwrite",
                      folder);
    closedir(listing);
    return error->status == TXF_OK;
}

bool txf_run_folder_clear(const char *folder, txf_earlier_run earlier, txf_error *error) {
    if (!txf_folder_create(folder, error)) return false;
    DIR *listing = opendir(folder);
    if (!listing) return txf_fail(error, TXF_FAILED, "cannot open %s: %s", folder, strerror(errno));
    // These two stay until they are replaced: the first marks the folder as a run's, and the second may be
    // the case.
    static const char *const kept[] = {"summary.json", "case.yaml", NULL};
    for (const char *name; (name = next_run_file(listing, earlier));)
        if (txf_word_index(name, kept) < 0 && remove(txf_path_join(folder, name).text) != 0)
            txf_error_set(error, TXF_FAILED, "cannot remove %s/%s: %s", folder, name, strerror(errno));
    closedir(listing);
    return error->status == TXF_OK;
}
