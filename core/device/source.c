#include "core/device/source.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/device/bricks.h"

enum { FILE_LINES = 100000 };

bool txf_source_begin(txf_source *source, txf_error *error) {
    source->out = open_memstream(&source->text, &source->size);
    return source->out || txf_fail(error, TXF_NO_DEVICE, "out of host memory");
}

static void mark_line(txf_source *source, int file, int line) {
    if (source->numbers_files)
        fprintf(source->out, "#line %d\n", (file + 1) * FILE_LINES + line + source->line_bias);
    else
        fprintf(source->out, "#line %d \"%s\"\n", line + source->line_bias, source->files[file]);
}

bool txf_source_add_file(txf_source *source, const char *path, txf_error *error) {
    const txf_embedded *embedded = txf_embedded_find(path);
    if (!embedded) return txf_fail(error, TXF_FAILED, "there is no kernel file %s", path);
    for (int i = 0; i < source->file_count; i++)
        if (source->files[i] == embedded->path) return true;
    if (source->file_count == TXF_MAX_SOURCE_FILES)
        return txf_fail(error, TXF_FAILED, "a kernel includes more than %d files", TXF_MAX_SOURCE_FILES);
    int file = source->file_count++;
    source->files[file] = embedded->path;

    mark_line(source, file, 1);
    int number = 1;
    for (const char *line = embedded->start; line < embedded->end; number++) {
        int length = (int)strcspn(line, "\n");
        char included[128];
        if (sscanf(line, "#include \"%127[^\"]", included) == 1) {
            if (!txf_source_add_file(source, included, error)) return false;
            mark_line(source, file, number + 1);
        } else {
            bool for_c_alone = strncmp(line, "#pragma once", strlen("#pragma once")) == 0;
            fprintf(source->out, "%.*s\n", for_c_alone ? 0 : length, line);
        }
        line += length + 1;
    }
    return true;
}

void txf_source_add_sizes(txf_source *source, const txf_kernel *kernel) {
    const txf_layout *layout = &kernel->output.layout;
    fprintf(source->out, "#define CHANNELS %d\n#define DITHERED %d\n", layout->channels,
            layout->format == TXF_FLOAT16 ? layout->dithered : 0);
    if (kernel->tile)
        fprintf(source->out, "#define TILE_LANES %d\n#define TILE_ROWS %d\n", kernel->shape[0],
                kernel->shape[1]);
    else
        fprintf(source->out, "#define BRICK_THREADS %d\n", TXF_BRICK_THREADS);
}

bool txf_source_add_kernel(txf_source *source, const txf_kernel *kernel, txf_error *error) {
    for (const char *plus = strchr(kernel->variant, '+'); plus; plus = strchr(plus + 1, '+'))
        fprintf(source->out, "#define %.*s\n", (int)strcspn(plus + 1, "+"), plus + 1);
    char path[128];
    snprintf(path, sizeof path, "core/kernels/%.*s.h", (int)strcspn(kernel->variant, "+"), kernel->variant);
    return txf_source_add_file(source, path, error);
}

bool txf_source_end(txf_source *source, txf_error *error) {
    bool closed = source->out && fclose(source->out) == 0;
    source->out = NULL;
    if (!closed) txf_error_set(error, TXF_NO_DEVICE, "out of host memory");
    return error->status == TXF_OK;
}

// Mesa writes "0:LINE(COLUMN)", NVIDIA "0(LINE)", and others "ERROR: 0:LINE:".
static void print_log_line(FILE *out, const txf_source *source, const char *line) {
    const char *place = strncmp(line, "ERROR: ", 7) == 0 ? line + 7 : line;
    char *rest = NULL;
    long number = source->numbers_files && place[0] == '0' && place[1] ? strtol(place + 2, &rest, 10) : 0,
         file = number / FILE_LINES - 1;
    if (rest && file >= 0 && file < source->file_count) {
        fprintf(out, "%s:%ld", source->files[file], number % FILE_LINES);
        line = rest + strcspn(rest, ":\n");
    }
    fprintf(out, "%.*s\n", (int)strcspn(line, "\n"), line);
}

bool txf_source_fail(const txf_source *source, const char *name, const char *log, txf_error *error) {
    char text[2048] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    for (const char *line = log; out && *line; line += strcspn(line, "\n"), line += strspn(line, "\n"))
        print_log_line(out, source, line);
    if (out) fclose(out);
    return txf_fail(error, TXF_FAILED, "%s does not compile:\n%s", name, text);
}
