// Files that the build puts into the program: kernels, preludes, example cases and the font.
#pragma once

#include <stddef.h>

typedef struct txf_embedded {
    const char *path;  // from the root of the repository
    const char *start; // followed by a NUL, so that text can be used as a string
    const char *end;
} txf_embedded;

// Ends with a NULL path. Written by tools/build/embed.sh.
extern const txf_embedded txf_embedded_files[];

// The path may have wildcards. NULL if there is no such file.
const txf_embedded *txf_embedded_find(const char *path);
