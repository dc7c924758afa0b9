#include "core/output/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/output/checkpoint.h"

typedef enum keeping { GOES, RESUMES, STAYS, BY_NAME } keeping;

// A resumed run keeps what it goes on from. Two files stay until they are replaced: the summary marks the
// folder as a run's, and the case may be the one that is being run. A field's picture goes only if
// the summary names the field, since a user may have a field_notes.png.
static const struct {
    const char *folder, *pattern;
    keeping keeping;
} RUN_FILES[] = {{"", "case.yaml", STAYS},
                 {"", "summary.json", STAYS},
                 {"", "probes.csv", GOES},
                 {"", "forces.csv", GOES},
                 {"", "@(view.png|report.html)", GOES},
                 {"", "probe_series.csv", GOES},
                 {"", "@(final|mean).vtkhdf?(.part)", GOES},
                 {"", "@(speed|concentration)_[0-9]*m.png", GOES},
                 {"", "texture_[a-z]*([a-z0-9_])_+([0-9]).png", GOES},
                 {"", "field_[a-z]*([a-z0-9_]).png", BY_NAME},
                 {"", "fields.vtkhdf.series", GOES},
                 {"", TXF_CHECKPOINT_NAME, RESUMES},
                 {"", TXF_CHECKPOINT_NAME ".part", GOES},
                 {"maps/",
                  "@(speed?(_rms|_ratio)|k|concentration?(_rms|_peak)|dosage|arrival_time)_+([0-9.e+-])m.tif?"
                  "(.aux.xml|.part)",
                  GOES},
                 {"series/", "step_+([0-9]).vtkhdf?(.part)", RESUMES}};

txf_path txf_run_folder_for(const char *input) {
    txf_path folder = txf_path_stem(input);
    if (strcmp(folder.text, basename(input)) == 0)
        snprintf(folder.text, sizeof folder.text, "%s.out", basename(input));
    return folder;
}

// Finds a file that has the name of one of a run's, or removes them all.
static bool visit(const char *folder, txf_earlier_run earlier, bool removing, txf_path *found,
                  txf_error *error) {
    *found = (txf_path){""};
    for (int i = 0; i < TXF_COUNT(RUN_FILES); i++) {
        if (((RUN_FILES[i].keeping == STAYS || RUN_FILES[i].keeping == BY_NAME) && removing) ||
            (RUN_FILES[i].keeping == RESUMES && earlier == TXF_RESUME_RUN))
            continue;
        txf_path within = txf_path_join(folder, RUN_FILES[i].folder);
        DIR *listing = opendir(within.text);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            if (fnmatch(RUN_FILES[i].pattern, entry->d_name, FNM_EXTMATCH) != 0) continue;
            snprintf(found->text, sizeof found->text, "%s%s", within.text, entry->d_name);
            if (removing && remove(found->text) != 0)
                txf_error_set(error, TXF_FAILED, "cannot remove %s: %s", found->text, strerror(errno));
        }
        if (listing) closedir(listing);
        if (removing && RUN_FILES[i].folder[0]) rmdir(within.text); // if that has emptied it
    }
    return found->text[0];
}

static json_t *summary_of(const char *folder) {
    return json_load_file(txf_path_join(folder, "summary.json").text, 0, NULL);
}

static void remove_pictures_of_fields(const char *folder) {
    json_t *summary = summary_of(folder), *totals;
    const char *name;
    json_object_foreach(json_object_get(summary, "fields"), name, totals) {
        char file[64];
        snprintf(file, sizeof file, "field_%.32s.png", name);
        if (!strchr(file, '/')) remove(txf_path_join(folder, file).text);
    }
    json_decref(summary);
}

// A run writes its summary before anything else.
static bool holds_run(const char *folder) {
    json_t *summary = summary_of(folder);
    bool ours = json_object_get(summary, "backend") && json_object_get(summary, "decomposition");
    json_decref(summary);
    return ours;
}

bool txf_run_folder_check(const char *folder, txf_earlier_run earlier, txf_error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || txf_fail(error, TXF_BAD_INPUT,
                                           "cannot use %s as the run's folder: %s; give another with --out",
                                           folder, strerror(errno));
    closedir(listing);
    txf_path file;
    if (!visit(folder, earlier, false, &file, error)) return error->status == TXF_OK;
    if (!holds_run(folder))
        txf_error_set(
            error, TXF_BAD_INPUT,
            "%s is not from a run, and a run there would replace it; give another folder with --out",
            file.text);
    else if (earlier == TXF_KEEP_RUN)
        txf_error_set(
            error, TXF_BAD_INPUT,
            "%s already holds a run; give another folder with --out, %sor replace it with --overwrite",
            folder,
            access(txf_path_join(folder, TXF_CHECKPOINT_NAME).text, F_OK) == 0 ? "go on with --resume, "
                                                                               : "");
    return error->status == TXF_OK;
}

bool txf_run_folder_clear(const char *folder, txf_earlier_run earlier, txf_error *error) {
    if (!txf_folder_create(folder, error)) return false;
    remove_pictures_of_fields(folder);
    visit(folder, earlier, true, &(txf_path){""}, error);
    return error->status == TXF_OK;
}
