// Writing into a folder without risk to what is there. New files are written to a staging folder inside it,
// and moved out once they are whole. A lock keeps a second command away.
#pragma once

#include <jansson.h>

#include "core/base/file.h"

// Start from {0}.
typedef struct txf_staging {
    const char *folder;
    txf_path path; // of the staging folder
    int lock;
    bool locked, made_folder;
} txf_staging;

txf_path txf_staging_path(const char *folder);

// Makes the folder if need be. Fails with TXF_BAD_INPUT if another command holds it.
bool txf_staging_open(txf_staging *staging, const char *folder, txf_error *error);

// Drops what is still staged, and the folder too if it is new and empty. Accepts one that was never opened.
void txf_staging_close(txf_staging *staging);

// A new array of the sorted relative paths of all files under a folder, except temporary ones.
json_t *txf_folder_list(const char *folder);

// Moves a staged file into the folder under a name, in place of any that has it.
bool txf_staging_move(const txf_staging *staging, const char *staged, const char *name, txf_error *error);
