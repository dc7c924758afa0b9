// A run's folder. Its earlier results go only when the user says so, and files that no run wrote never do.
#pragma once

#include "core/base/error.h"

// Fails with TXF_BAD_INPUT if a run there would replace something that it may not. It changes nothing.
bool txf_run_folder_check(const char *folder, bool overwrite, txf_error *error);

// Makes the folder, and removes an earlier run's files, so that none is taken for the new run's.
bool txf_run_folder_clear(const char *folder, txf_error *error);
