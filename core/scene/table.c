#include "core/scene/table.h"

#include <csv.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"

enum { MOST_ROWS = 200000 };

// One pass over the file, with one delimiter.
typedef struct scan {
    txf_pool *pool;
    txf_error *error;
    const txf_column *columns;
    unsigned char delimiter;
    txf_node *rows, *row;
    int row_count;
    int line, field;            // where the parser is
    int place[TXF_MAX_COLUMNS]; // each column's field, counted from 1; 0 if it has none
    const char *twice;          // a column that the header has two fields for
    int width;                  // fields in the header; 0 until it is found
    bool decimal_point, decimal_comma;
} scan;

static const char *next_letter(const char *text) {
    while (*text && !isalnum((unsigned char)*text)) text++;
    return text;
}

static bool same_header(const char *a, const char *b) {
    for (a = next_letter(a), b = next_letter(b); *a && *b; a = next_letter(a + 1), b = next_letter(b + 1))
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b)) return false;
    return !*a && !*b;
}

static void take_header(scan *s, const char *text) {
    for (int i = 0; s->columns[i].key; i++)
        for (const char *const *header = s->columns[i].headers; *header; header++) {
            if (!same_header(text, *header)) continue;
            if (s->place[i] && s->columns[i].numeric) s->twice = s->columns[i].key;
            if (!s->place[i]) s->place[i] = s->field;
        }
}

static void settle_decimals(scan *s, const txf_node *cell, char *text) {
    char *comma = strchr(text, ',');
    s->decimal_point |= strchr(text, '.') != NULL;
    s->decimal_comma |= comma != NULL;
    bool like_thousands = comma && strspn(comma + 1, "0123456789") == 3 && labs(strtol(text, NULL, 10)) > 0;
    if (s->decimal_point && s->decimal_comma)
        txf_node_fail(cell, s->error,
                      "'%s' is ambiguous: the file's numbers have both points and commas; use one decimal "
                      "mark, and no thousands separator",
                      text);
    else if (like_thousands && s->delimiter != ';')
        txf_node_fail(
            cell, s->error,
            "'%s' is ambiguous: its comma may mark decimals or thousands; write decimals with a point", text);
    else if (comma)
        *comma = '.';
}

static void take_cell(scan *s, const char *text) {
    if (!s->row && ++s->row_count > MOST_ROWS)
        txf_error_set(s->error, TXF_BAD_INPUT, "%s:%d: the table has more than the limit of %d rows",
                      s->rows->file, s->line, MOST_ROWS);
    if (!s->row) s->row = txf_node_add(s->pool, s->rows, NULL, TXF_MAP, NULL, s->error);
    if (!s->row) return;
    s->row->line = s->line;
    if (s->field > s->width)
        txf_node_fail(s->row, s->error,
                      "this row has more cells than the header's %d; is a decimal comma splitting a number?",
                      s->width);
    for (int i = 0; s->columns[i].key; i++) {
        if (s->place[i] != s->field) continue;
        char *copy = txf_pool_print(s->pool, s->error, "%s", text);
        txf_node *cell =
            copy ? txf_node_add(s->pool, s->row, s->columns[i].key, TXF_SCALAR, copy, s->error) : NULL;
        if (!cell) return;
        cell->quoted = true;
        if (s->columns[i].numeric) settle_decimals(s, cell, copy);
    }
}

static void on_field(void *text, size_t length, void *context) {
    scan *s = context;
    s->field++;
    if (!length || s->error->status) return;
    if (s->width)
        take_cell(s, text);
    else
        take_header(s, text);
}

static void on_row(int terminator, void *context) {
    scan *s = context;
    if (!s->width) {
        bool complete = true;
        for (int i = 0; s->columns[i].key; i++) complete &= s->place[i] || !s->columns[i].required;
        if (complete && s->twice)
            txf_error_set(s->error, TXF_BAD_INPUT, "%s:%d: two columns could be the %s; rename one",
                          s->rows->file, s->line, s->twice);
        if (complete) s->width = s->field;
        if (!complete) memset(s->place, 0, sizeof s->place);
        s->twice = NULL;
    }
    s->field = 0;
    s->row = NULL;
}

// Lines go to the parser one at a time, so that messages can name them.
static void parse(scan *s, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    csv_set_delim(&parser, s->delimiter);
    while (*text && !s->error->status) {
        size_t length = strcspn(text, "\r\n");
        length += text[length] == '\r';
        length += text[length] == '\n';
        s->line++;
        csv_parse(&parser, text, length, on_field, on_row, s);
        text += length;
    }
    csv_fini(&parser, on_field, on_row, s);
    csv_free(&parser);
}

static void report_no_header(const char *path, const txf_column *columns, txf_error *error) {
    char wanted[256] = "";
    for (; columns->key; columns++) {
        size_t used = strlen(wanted);
        if (columns->required)
            snprintf(wanted + used, sizeof wanted - used, "%s%s", used ? ", " : "", columns->headers[0]);
    }
    txf_error_set(error, TXF_BAD_INPUT, "%s:1: found no header row with the columns %s", path, wanted);
}

txf_node *txf_table_parse(txf_pool *pool, const char *path, const char *text, size_t size,
                          const txf_column *columns, txf_error *error) {
    txf_node *rows = txf_pool_allocate(pool, 1, sizeof *rows, error);
    if (rows) {
        *rows = (txf_node){.kind = TXF_LIST, .file = path, .line = 1};
        if (strlen(text) < size)
            txf_error_set(error, TXF_BAD_INPUT, "%s:1: this is not UTF-8 text; save it as 'CSV UTF-8'", path);
        scan s = {0};
        for (const char *delimiter = ",;\t"; *delimiter && !s.width; delimiter++) {
            s = (scan){.pool = pool,
                       .error = error,
                       .columns = columns,
                       .delimiter = (unsigned char)*delimiter,
                       .rows = rows};
            parse(&s, text); // a byte-order mark passes as punctuation in the first header
        }
        if (!s.width) report_no_header(path, columns, error);
        if (!rows->first) txf_node_fail(rows, error, "the table has no rows");
    }
    return error->status ? NULL : rows;
}

txf_node *txf_table_read(txf_pool *pool, const char *path, const txf_column *columns, txf_error *error) {
    size_t size = 0;
    char *text = txf_file_read(path, &size, error);
    txf_node *rows = text ? txf_table_parse(pool, path, text, size, columns, error) : NULL;
    free(text);
    return rows;
}
