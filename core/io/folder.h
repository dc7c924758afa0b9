// A run's folder. summary.json lists the files that runs wrote there, and no other file is ever replaced or
// removed. Nor is an input, or a table or case that the user has changed. Only rank 0 makes these calls.
#pragma once

#include "core/io/staging.h"

// What to do with a run that the folder already holds.
typedef enum txf_earlier_run { TXF_KEEP_RUN, TXF_REPLACE_RUN, TXF_RESUME_RUN } txf_earlier_run;

// Start from {0}. The three sets are the keys of objects, and hold paths from the folder.
typedef struct txf_run_folder {
    txf_staging staging; // where the run writes
    const txf_inputs *inputs;
    json_t *summary;       // as it was last written
    json_t *files;         // this run's
    json_t *earlier_files; // those of earlier runs that it has not replaced
    json_t *hashes;        // of the files that users edit
    txf_path displaced;    // the last file that got another name, because its own was taken; or empty
} txf_run_folder;

// The input file's name without its ending, in the current folder.
txf_path txf_run_folder_for(const char *input);

// Locks the folder, and changes nothing in it. Fails with TXF_BAD_INPUT if one of the `names` that the run
// may write is taken. It takes ownership of that array.
bool txf_run_folder_open(txf_run_folder *folder, const char *path, txf_earlier_run earlier,
                         const txf_inputs *inputs, json_t *names, txf_error *error);
void txf_run_folder_close(txf_run_folder *folder);

// Writes the new run's first summary, and owns it. Existing files stay, as earlier ones. A resumed run keeps
// the checkpoint and the series up to `resumed_at` as its own; any other run passes -1.
bool txf_run_folder_begin(txf_run_folder *folder, json_t *summary, int64_t resumed_at, txf_error *error);

// Moves all that is staged into the folder.
bool txf_run_folder_publish(txf_run_folder *folder, txf_error *error);

// The same, and then the index of the series. The step `zero` is at t = 0.
bool txf_run_folder_publish_series(txf_run_folder *folder, int64_t zero, double dt, txf_error *error);

// Publishes, and writes the last summary, which it owns. If `complete`, earlier runs' files are removed.
bool txf_run_folder_end(txf_run_folder *folder, json_t *summary, bool complete, txf_error *error);
