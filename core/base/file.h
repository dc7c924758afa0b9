// Paths, and reading and writing whole files, with errors that name the file.
#pragma once

#include "core/base/pool.h"

typedef struct txf_path {
    char text[4096];
} txf_path;

txf_path txf_path_join(const char *folder, const char *name);

// The file name without its extension.
txf_path txf_path_stem(const char *path);

// Whether it has one of these extensions, in any letter case. The list ends with NULL.
bool txf_path_ends_in(const char *path, const char *const *endings);

// The absolute path of a user's file or folder. A pipe, a device or a file of over 2 GiB is TXF_BAD_INPUT.
bool txf_path_resolve(const char *path, txf_path *absolute, txf_error *error);

// A user's file, followed by a NUL. The caller frees it. Failure is TXF_BAD_INPUT.
char *txf_file_read(const char *path, size_t *size, txf_error *error);

// The files that a command reads, and so must never write. Start from {0}.
typedef struct txf_inputs {
    const char **paths;
    int count;
} txf_inputs;

// The path must live as long as the pool.
bool txf_inputs_add(txf_inputs *inputs, txf_pool *pool, const char *path, txf_error *error);

// Whether the file is one of them, under whatever name.
bool txf_inputs_hold(const txf_inputs *inputs, const char *path);

// Fails with TXF_BAD_INPUT if it is. `option` is the command-line option that moves the output elsewhere.
bool txf_inputs_protect(const txf_inputs *inputs, const char *path, const char *option, txf_error *error);

// Writes are atomic: a file is written under this temporary name, and renamed once it is complete.
txf_path txf_path_temporary(const char *path);

// Renames the temporary file if there has been no error, and else removes it.
bool txf_file_publish(const char *path, txf_error *error);

// Fails with TXF_FAILED and the reason in errno.
bool txf_cannot_write(const char *path, txf_error *error);

FILE *txf_file_create(const char *path, txf_error *error);

// Publishes a file unless a write to it failed.
bool txf_file_close(FILE *file, const char *path, txf_error *error);

// A memory stream. `*text` is complete once it is closed, and the caller frees it even after a failure.
FILE *txf_text_open(char **text, size_t *size, txf_error *error);
bool txf_text_close(FILE *file, txf_error *error);

// Makes a folder and those above it.
bool txf_folder_create(const char *path, txf_error *error);
