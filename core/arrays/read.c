#include "core/arrays/read.h"

#include <stdlib.h>

#include "core/arrays/formats.h"
#include "core/base/file.h"

bool txf_array_read(txf_array *array, const char *path, txf_pool *pool, txf_error *error) {
    txf_array_parser *parse = txf_path_ends_in(path, (const char *[]){"npy", NULL})     ? txf_npy_parse
                              : txf_path_ends_in(path, (const char *[]){"png", NULL})   ? txf_png_parse
                              : txf_path_ends_in(path, (const char *[]){"cells", NULL}) ? txf_pattern_parse
                                                                                        : NULL;
    if (!parse)
        return txf_fail(error, TXF_BAD_INPUT, "%s: a field starts from a .npy, .png or .cells file", path);
    size_t size = 0;
    char *bytes = txf_file_read(path, &size, error);
    txf_error cause = {0};
    *array = (txf_array){0};
    if (bytes && !parse(array, bytes, size, pool, &cause))
        txf_error_set(error, cause.status, "%s: %s", path, cause.message);
    free(bytes);
    return !error->status;
}
