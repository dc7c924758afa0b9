#include "core/language/compiler.h"

#include <string.h>

const txf_type txf_void = {"void", "void", 0, NULL}, txf_bool = {"bool", "bool", 1, NULL},
               txf_int = {"int", "int", 1, NULL}, txf_float = {"float", "float", 1, NULL},
               txf_cell = {"Cell", "Cell", 0, NULL};

void txf_refuse(txf_compiler *c, int line, const char *format, ...) {
    char text[2048];
    TXF_FORMAT(text, sizeof text, format);
    if (line)
        txf_error_set(c->error, TXF_BAD_INPUT, "%s:%d: %s", c->path, line, text);
    else
        txf_error_set(c->error, TXF_BAD_INPUT, "%s: %s", c->path, text);
    longjmp(c->failed, 1);
}

void *txf_compiler_need(txf_compiler *c, void *result) {
    if (!result) longjmp(c->failed, 1);
    return result;
}

void *txf_compiler_allocate(txf_compiler *c, size_t size) {
    enum { MAX_BYTES = 64 << 20 };
    c->bytes += size;
    if (c->bytes > MAX_BYTES) txf_refuse(c, 0, "it is too long once its macros are expanded");
    return txf_compiler_need(c, txf_pool_allocate(&c->pool, 1, size, c->error));
}

void txf_compiler_descend(txf_compiler *c, int line) {
    enum { MAX_DEPTH = 250 };
    if (++c->depth > MAX_DEPTH) txf_refuse(c, line, "this is nested more than %d deep", MAX_DEPTH);
}

bool txf_is_among(const char *word, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strncmp(word, words, length) == 0 && !word[length]) return true;
    }
    return false;
}
