// A first guess at how a file of geometry should be read.
#pragma once

#include <stdio.h>

#include "core/base/error.h"

typedef struct txf_draft {
    double size[3]; // of what it holds, in metres: east, north and up
    bool is_terrain;
    bool asks_for_unit; // of height: the draft is no valid case until the user has chosen
} txf_draft;

// Writes the file's entry of `geometry`, with a comment on each guess. The file may need a `layer` or
// a `crs` before it can be read; otherwise they are NULL.
bool txf_draft_geometry(FILE *out, const char *path, const char *layer, const char *crs, txf_draft *draft,
                        txf_error *error);
