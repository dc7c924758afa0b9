#include "core/base/escape.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void txf_text_to_csv(FILE *file, const char *text) {
    bool formula = text[0] && strchr("=+-@\t\r", text[0]);
    if (!formula && !strpbrk(text, ",;\"\r\n\t")) {
        fputs(text, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *text; text++) fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputc('"', file);
}

void txf_text_to_html(FILE *file, const char *text) {
    for (; *text; text++) fprintf(file, strchr("&<>\"", *text) ? "&#%d;" : "%c", *text);
}

json_t *txf_text_to_json(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii) return string;
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c > 127) *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

void txf_json_print(FILE *file, const json_t *json) {
    json_dumpf(json, file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', file);
}
