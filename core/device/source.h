// Assembles the source that a back end compiles at run time from embedded files.
#pragma once

#include "core/device/backend.h"

enum { TXF_MAX_SOURCE_FILES = 24 };

typedef struct txf_source {
    FILE *out; // generated lines may be printed here
    char *text;
    size_t size;
    // GLSL's #line takes no name, and drivers drop its source number, so file i counts from 100000 (i + 1).
    bool numeric_lines;
    int line_bias; // added to each #line; -1 in GLSL 1.20, where it numbers the directive's own line
    int file_count;
    const char *files[TXF_MAX_SOURCE_FILES];
    bool is_user_kernel; // so a failure to compile is bad input
} txf_source;

// Call it on a source whose options are set and whose other members are zero.
bool txf_source_begin(txf_source *source, txf_error *error);

// Appends a file. Its #include lines are replaced by the files, each once, since GLSL has no #include.
// #line directives make a compiler's messages point into the files themselves.
bool txf_source_add_file(txf_source *source, const char *path, txf_error *error);

// Defines CHANNELS and DITHERED for the output, and the sizes of a brick or a tile.
void txf_source_add_sizes(txf_source *source, const txf_kernel *kernel);

// Appends a kernel's switches and file, or a user kernel's translation.
bool txf_source_add_kernel(txf_source *source, const txf_kernel *kernel, txf_error *error);

// Completes `text`, which the caller frees whether or not this succeeds.
bool txf_source_end(txf_source *source, txf_error *error);

// Prints and frees the text, after txf_source_end.
bool txf_source_print(txf_source *source, FILE *out, txf_error *error);

// Fails with a compiler's log, its line numbers mapped back to the original files. Returns false.
bool txf_source_fail(const txf_source *source, const char *name, const char *log, txf_error *error);
