// Escaping text from users and drivers for CSV, HTML and JSON.
#pragma once

#include <jansson.h>
#include <stdio.h>

// A cell of a CSV file. A spreadsheet would run one that starts like a formula, so that gets an apostrophe.
void txf_text_to_csv(FILE *file, const char *text);

// Content, or the value of an attribute in double quotes.
void txf_text_to_html(FILE *file, const char *text);

// JSON is UTF-8, and a path need not be. Then each byte beyond ASCII becomes a question mark.
json_t *txf_text_to_json(const char *text);

// Indented, with a final newline.
void txf_json_print(FILE *file, const json_t *json);
