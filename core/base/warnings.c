#include "core/base/warnings.h"

enum { MAX_OF_A_KIND = 10, LINE_SIZE = 2048 };

typedef struct txf_warning_kind {
    const char *format;
    int count;
    char *last_line;
} kind;

static kind *kind_of(txf_warnings *warnings, txf_pool *pool, const char *format, txf_error *error) {
    for (int i = 0; i < warnings->kind_count; i++)
        if (warnings->kinds[i].format == format) return &warnings->kinds[i];
    kind *kinds = txf_pool_grow(pool, warnings->kinds, warnings->kind_count, sizeof *kinds, error);
    if (!kinds) return NULL;
    warnings->kinds = kinds;
    kinds[warnings->kind_count] = (kind){.format = format};
    return &kinds[warnings->kind_count++];
}

static char *add_line(txf_warnings *warnings, txf_pool *pool, txf_error *error) {
    char *line = txf_pool_allocate(pool, LINE_SIZE, 1, error);
    char **lines =
        line ? txf_pool_grow(pool, (void *)warnings->lines, warnings->count, sizeof *lines, error) : NULL;
    if (!lines) return NULL;
    warnings->lines = lines;
    return lines[warnings->count++] = line;
}

void txf_warn(txf_warnings *warnings, txf_pool *pool, const char *format, ...) {
    txf_error lost = {0}; // if memory has run out, the next allocation reports it
    kind *own = kind_of(warnings, pool, format, &lost);
    if (own && ++own->count <= MAX_OF_A_KIND + 1) own->last_line = add_line(warnings, pool, &lost);
    if (!own || !own->last_line) return;
    int more = own->count - MAX_OF_A_KIND, used = 0;
    if (more > 0)
        used = snprintf(own->last_line, LINE_SIZE, "%d more of this kind, of which the last is ", more);
    TXF_FORMAT(own->last_line + used, LINE_SIZE - (size_t)used, format);
}
