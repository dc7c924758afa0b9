// The plaintext format of Life patterns: a line for each row, with . for a dead cell and O for a live one.
// Lines that begin with ! are comments, and a row may stop after its last live cell.
#include <string.h>

#include "core/arrays/formats.h"

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : *line != '\0');
}

// Finds the shape, and fills the values if there are any yet.
static bool scan(txf_array *array, const char *text, txf_error *error) {
    int *shape = array->shape, row = 0, number = 1;
    for (const char *line = text; *line; line = next_line(line), number++) {
        if (*line == '!') continue;
        int width = (int)strspn(line, ".O*"), end = width + (int)strspn(line + width, " \t");
        if (line[end] && !strchr("\r\n", line[end]))
            return txf_fail(error, TXF_BAD_INPUT,
                            "line %d: a row has only . for a dead cell and O for a live one", number);
        for (int x = 0; array->values && x < width; x++)
            array->values[(size_t)(shape[0] - 1 - row) * (size_t)shape[1] + (size_t)x] =
                (float)(line[x] != '.');
        row += row || width; // blank lines before the first row, like those after the last, are no rows
        if (width) shape[0] = txf_max(shape[0], row);
        shape[1] = txf_max(shape[1], width);
    }
    return true;
}

bool txf_pattern_parse(txf_array *array, const char *bytes, size_t size, txf_pool *pool, txf_error *error) {
    if (strlen(bytes) < size) return txf_fail(error, TXF_BAD_INPUT, "it is not UTF-8 text; save it as that");
    if (strncmp(bytes, "\xef\xbb\xbf", 3) == 0) bytes += 3;
    *array = (txf_array){TXF_PATTERN, .axes = 2};
    if (!scan(array, bytes, error)) return false;
    size_t cells = (size_t)array->shape[0] * (size_t)array->shape[1];
    if (!cells || cells > TXF_MAX_ARRAY_VALUES)
        return txf_fail(error, TXF_BAD_INPUT, "a pattern has 1 to %d cells", TXF_MAX_ARRAY_VALUES);
    array->values = txf_pool_allocate(pool, cells, sizeof(float), error);
    return array->values && scan(array, bytes, error);
}
