#include "core/program/tokens.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

static bool in_word(char c) { return c == '_' || (isascii(c) && isalnum(c)); }

static bool begins_number(const char *text) { return isdigit((unsigned char)text[text[0] == '.']); }

static int length_of(const char *text) {
    static const char *const pairs[] = {"&&", "||", "<<", ">>", "->", "##", "**", "<=", ">="};
    int length = 0;
    bool number = begins_number(text);
    while (in_word(text[length]) ||
           (number && text[length] &&
            (text[length] == '.' || (strchr("+-", text[length]) && tolower(text[length - 1]) == 'e'))))
        length++;
    for (int i = 0; i < TXF_COUNT(pairs) && !length; i++)
        if (strncmp(text, pairs[i], 2) == 0) length = 2;
    return length ? length : 1;
}

// An unclosed comment is left to the compiler.
static const char *end_of_comment(const char *text) {
    if (strncmp(text, "//", 2) == 0) return text + strcspn(text, "\n");
    const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
    return end ? end + 2 : text;
}

txf_token *txf_tokenise(const char *text, int first_line, txf_error *error) {
    txf_token *tokens = txf_allocate(strlen(text) + 2 * (size_t)TXF_TOKEN_MARGIN, sizeof *tokens, error);
    if (!tokens) return NULL;
    txf_token *next = tokens + TXF_TOKEN_MARGIN, token = {.line = first_line, .begins_line = true};
    while (*text) {
        const char *end = end_of_comment(text);
        if (*text == '\n') token = (txf_token){.line = token.line, .begins_line = true};
        if (end == text && isspace((unsigned char)*text)) end++;
        if (end > text) {
            while (text < end) token.line += *text++ == '\n';
            continue;
        }
        token.start = text;
        token.length = length_of(text);
        snprintf(token.text, sizeof token.text, "%.*s", token.length, text);
        token.in_directive |= token.begins_line && *text == '#';
        *next++ = token;
        token.begins_line = false;
        text += token.length;
    }
    return tokens + TXF_TOKEN_MARGIN;
}

bool txf_token_is(const txf_token *token, const char *pattern) {
    return fnmatch(pattern, token->text, FNM_EXTMATCH) == 0;
}

bool txf_token_is_number(const txf_token *token) { return begins_number(token->text); }

bool txf_token_is_name(const txf_token *token) {
    return in_word(token->text[0]) && !txf_token_is_number(token);
}
