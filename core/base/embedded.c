#include "core/base/embedded.h"

#include <fnmatch.h>

const txf_embedded *txf_embedded_find(const char *path) {
    for (const txf_embedded *file = txf_embedded_files; file->path; file++)
        if (fnmatch(path, file->path, FNM_PATHNAME) == 0) return file;
    return NULL;
}
