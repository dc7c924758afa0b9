#include "core/plot/page.h"

#include "core/base/embedded.h"
#include "core/base/escape.h"

FILE *txf_page_create(const char *path, const char *title, txf_error *error) {
    FILE *file = txf_file_create(path, error);
    if (!file) return NULL;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          file);
    txf_page_add(file, "title", title);
    fprintf(file, "<style>\n%s</style>\n</head>\n<body>\n", txf_embedded_find("core/plot/page.css")->start);
    txf_page_add(file, "h1", title);
    return file;
}

bool txf_page_close(FILE *file, const char *path, txf_error *error) {
    fputs("</body>\n</html>\n", file);
    return txf_file_close(file, path, error);
}

void txf_page_add(FILE *file, const char *tag, const char *text) {
    fprintf(file, "<%s>", tag);
    txf_text_to_html(file, text);
    fprintf(file, "</%s>\n", tag);
}
