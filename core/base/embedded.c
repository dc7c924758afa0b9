#include "core/base/embedded.h"

#include <string.h>

const txf_embedded *txf_embedded_find(const char *path) {
    for (const txf_embedded *file = txf_embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}
