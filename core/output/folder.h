// A run's folder. Its earlier results go only when the user says so, and files that no run wrote never do.
#pragma once

#include "core/base/file.h"

// What to do with a run that the folder already holds.
typedef enum txf_earlier_run { TXF_KEEP_RUN, TXF_REPLACE_RUN, TXF_RESUME_RUN } txf_earlier_run;

// The input file's name without its ending, in the current folder.
txf_path txf_run_folder_for(const char *input);

// Fails with TXF_BAD_INPUT if a run there would replace something that it may not. It changes nothing.
bool txf_run_folder_check(const char *folder, txf_earlier_run earlier, txf_error *error);

// Makes the folder, and removes an earlier run's results, so that none is taken for the new run's. A run that
// is resumed keeps its checkpoint.
bool txf_run_folder_clear(const char *folder, txf_earlier_run earlier, txf_error *error);
