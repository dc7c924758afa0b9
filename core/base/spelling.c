#include "core/base/spelling.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "core/base/box.h"

enum { MAX_LENGTH = 48 };

int txf_word_index(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcmp(word, words[i]) == 0) return i;
    return -1;
}

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// Damerau-Levenshtein distance: the fewest insertions, deletions, replacements and adjacent swaps.
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, MAX_LENGTH), columns = (int)strnlen(b, MAX_LENGTH);
    int d[MAX_LENGTH + 1][MAX_LENGTH + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            d[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            d[i][j] = txf_min(txf_min(d[i - 1][j], d[i][j - 1]) + 1,
                              d[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                d[i][j] = txf_min(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[rows][columns];
}

txf_advice txf_word_advice(const char *word, const char *const *words) {
    const char *nearest = NULL;
    int best = (int)strnlen(word, MAX_LENGTH) / 2 + 2;
    for (int i = 0; words[i]; i++) {
        int distance = edit_distance(word, words[i]);
        if (distance < best) {
            best = distance;
            nearest = words[i];
        }
    }
    txf_advice advice = {{0}};
    FILE *out = fmemopen(advice.text, sizeof advice.text - 1, "w");
    if (!out) return advice;
    if (nearest) fprintf(out, "did you mean '%s'? ", nearest);
    fputs(nearest ? "Valid here:" : "valid here:", out);
    for (int i = 0; words[i]; i++) fprintf(out, "%s %s", i ? "," : "", words[i]);
    if (!words[0]) fputs(" nothing", out);
    fclose(out);
    return advice;
}

txf_letters txf_letters_of(const char *text, size_t length) {
    static const char *const signs[][2] = {{"²", "2"},     {"³", "3"},       {"¹", "1"},
                                           {"σ", "sigma"}, {"%", "percent"}, {"'", "prime"}};
    txf_letters letters = {{0}};
    size_t used = 0;
    for (size_t i = 0; i < length && text[i] && used + 8 < sizeof letters.text; i++) {
        if (isalnum((unsigned char)text[i])) letters.text[used++] = (char)tolower((unsigned char)text[i]);
        for (int sign = 0; sign < (int)(sizeof signs / sizeof *signs); sign++)
            if (strncmp(text + i, signs[sign][0], strlen(signs[sign][0])) == 0)
                used = (size_t)(stpcpy(letters.text + used, signs[sign][1]) - letters.text);
    }
    return letters;
}

bool txf_is_utf8(const char *text) {
    json_t *string = json_string(text); // which Jansson validates
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}
