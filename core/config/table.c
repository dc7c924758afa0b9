#include "core/config/table.h"

#include <csv.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/box.h"
#include "core/base/file.h"
#include "core/base/spelling.h"

enum { MAX_ROWS = 200000 };

// A row, interpreted as the header.
typedef struct header {
    int field[TXF_MAX_COLUMNS];            // each column's field, counted from 1; 0 if it has none
    const char *units[TXF_MAX_COLUMNS];    // or NULL
    txf_letters bad_unit[TXF_MAX_COLUMNS]; // a field that names the column, with an unknown unit
    const char *ambiguous;                 // a column that two fields match
    char unused[256];
} header;

// One pass over the file, with one delimiter.
typedef struct scan {
    txf_pool *pool;
    txf_error *error;
    const txf_column *columns;
    unsigned char delimiter;
    txf_node *rows, *row;
    int row_count;
    int line, field; // where the parser is
    int field_line;  // where the current field began, or 0 between rows
    header head;
    int width; // fields in the header; 0 until it is found
    bool decimal_point, decimal_comma;
} scan;

// Whether a header is a name, with nothing after it but a unit and perhaps "above ground".
static bool is_named(const char *letters, const char *name, txf_dimension dimension, const char **unit) {
    txf_letters own = txf_letters_of(name, SIZE_MAX), rest;
    if (strncmp(letters, own.text, strlen(own.text)) != 0) return false;
    rest = txf_letters_of(letters + strlen(own.text), SIZE_MAX);
    char *datum = strstr(rest.text, "agl");
    if (!datum) datum = strstr(rest.text, "aboveground");
    if (datum && dimension == TXF_LENGTH) *datum = '\0';
    *unit = rest.text[0] ? txf_unit_with_letters(rest.text, dimension) : NULL;
    if (!*unit && strncmp(rest.text, "in", 2) == 0 && rest.text[2])
        *unit = txf_unit_with_letters(rest.text + 2, dimension);
    return !rest.text[0] || *unit;
}

static void read_heading(scan *s, const char *text) {
    header *head = &s->head;
    txf_letters letters = txf_letters_of(text, SIZE_MAX), stem = txf_letters_of(text, strcspn(text, "(["));
    for (int i = 0; s->columns[i].key; i++)
        for (const char *const *name = s->columns[i].headers; *name; name++) {
            const char *unit;
            if (s->columns[i].dimension != TXF_NUMBER && is_named(stem.text, *name, TXF_NUMBER, &unit))
                snprintf(head->bad_unit[i].text, sizeof head->bad_unit[i].text, "%s", text);
            if (!is_named(letters.text, *name, s->columns[i].dimension, &unit)) continue;
            if (head->field[i] && s->columns[i].numeric) head->ambiguous = s->columns[i].key;
            if (head->field[i]) return;
            head->field[i] = s->field;
            head->units[i] = unit;
            return;
        }
    size_t used = strlen(head->unused);
    snprintf(head->unused + used, sizeof head->unused - used, "%s'%s'", used ? ", " : "", text);
}

static void end_header(scan *s) {
    const header *head = &s->head;
    int bad = -1;
    for (int i = 0; s->columns[i].key; i++) {
        if (!head->field[i] && head->bad_unit[i].text[0]) bad = i;
        if (head->field[i] || bad == i || !s->columns[i].required) continue;
        s->head = (header){0};
        return;
    }
    s->width = s->field;
    s->rows->text = txf_pool_print(s->pool, s->error, "%s", head->unused);
    if (head->ambiguous)
        txf_line_fail(s->rows->file, s->line, s->error, "two columns could be the %s; rename one",
                      head->ambiguous);
    if (bad >= 0)
        txf_line_fail(s->rows->file, s->line, s->error,
                      "the column '%s' has an unknown unit; give it one that a case takes, or none for SI",
                      head->bad_unit[bad].text);
}

static void report_open_quote(scan *s) {
    txf_line_fail(s->rows->file, s->field_line, s->error,
                  "a quote opens on this line and takes in the rows after it; close it, or remove it");
}

// A quoted cell may span lines, but a line with a whole row's delimiters means that a quote is unclosed.
static bool contains_row(const scan *s, const char *text) {
    int delimiters = 0;
    for (text += strcspn(text, "\r\n"); *text && delimiters < txf_max(s->width - 1, 1); text++)
        delimiters = *text == '\r' || *text == '\n' ? 0 : delimiters + ((unsigned char)*text == s->delimiter);
    return delimiters >= txf_max(s->width - 1, 1);
}

static bool is_total_label(const char *text) {
    static const char *const words[] = {"total",   "totals", "subtotal", "grandtotal", "sum",
                                        "average", "mean",   "summe",    "gesamt",     NULL};
    return strlen(text) < 16 && txf_word_index(txf_letters_of(text, SIZE_MAX).text, words) >= 0;
}

static void normalise_decimals(scan *s, const txf_node *cell, char *text) {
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

static void read_cell(scan *s, const char *text) {
    bool first = !s->row;
    if (first && ++s->row_count > MAX_ROWS)
        txf_line_fail(s->rows->file, s->line, s->error, "the table has more than the limit of %d rows",
                      MAX_ROWS);
    if (first) s->row = txf_node_add(s->pool, s->rows, NULL, TXF_MAP, NULL, s->error);
    if (!s->row) return;
    if (first) s->row->line = s->field_line;
    if (contains_row(s, text)) report_open_quote(s);
    if (first && is_total_label(text))
        txf_node_fail(s->row, s->error,
                      "the row '%s' looks like a summary of the others; remove it, or give it another name",
                      text);
    if (s->field > s->width)
        txf_node_fail(s->row, s->error,
                      "this row has more cells than the header's %d; is a decimal comma splitting a number?",
                      s->width);
    for (int i = 0; s->columns[i].key; i++) {
        if (s->head.field[i] != s->field) continue;
        const char *unit =
            isdigit((unsigned char)text[strlen(text) - 1]) && !strchr(text, '/') ? s->head.units[i] : NULL;
        char *copy = txf_pool_print(s->pool, s->error, "%s%s%s", text, unit ? " " : "", unit ? unit : "");
        txf_node *cell =
            copy ? txf_node_add(s->pool, s->row, s->columns[i].key, TXF_SCALAR, copy, s->error) : NULL;
        if (!cell) return;
        cell->quoted = true;
        if (s->columns[i].numeric) normalise_decimals(s, cell, copy);
    }
}

static void on_field(void *text, size_t length, void *context) {
    scan *s = context;
    s->field++;
    if (length && !s->error->status) (s->width ? read_cell : read_heading)(s, text);
    s->field_line = s->line;
}

static void on_row(int terminator, void *context) {
    scan *s = context;
    if (!s->width) end_header(s);
    s->field = s->field_line = 0;
    s->row = NULL;
}

// Lines go to the parser one at a time, so that messages can name them.
static void parse(scan *s, const char *text) {
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, s->delimiter);
    while (*text && !s->error->status) {
        size_t length = strcspn(text, "\r\n");
        s->line++;
        if (!s->field_line) s->field_line = s->line;
        csv_parse(&parser, text, length, on_field, on_row, s);
        csv_parse(&parser, "\n", 1, on_field, on_row, s);
        text += length + (text[length] == '\r');
        text += *text == '\n';
    }
    if (s->width && s->field_line) report_open_quote(s);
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
    if (!rows) return NULL;
    *rows = (txf_node){.kind = TXF_LIST, .file = path, .line = 1};
    if (strlen(text) < size)
        txf_error_set(error, TXF_BAD_INPUT, "%s:1: this is not UTF-8 text; save it as 'CSV UTF-8'", path);
    scan s = {0};
    for (const char *delimiter = ",;\t"; *delimiter && !s.width; delimiter++) {
        s = (scan){pool, error, columns, (unsigned char)*delimiter, .rows = rows};
        parse(&s, text + (strncmp(text, "\ufeff", 3) == 0 ? 3 : 0)); // past a byte-order mark
    }
    if (!s.width) report_no_header(path, columns, error);
    if (!rows->first) txf_node_fail(rows, error, "the table has no rows");
    return error->status ? NULL : rows;
}

txf_node *txf_table_read(txf_pool *pool, const char *path, const txf_column *columns, txf_error *error) {
    size_t size = 0;
    char *text = txf_file_read(path, &size, error);
    txf_node *rows = text ? txf_table_parse(pool, path, text, size, columns, error) : NULL;
    free(text);
    return rows;
}
