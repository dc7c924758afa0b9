#include "core/language/tokens.h"

#include <ctype.h>
#include <string.h>

static bool in_word(char c) { return c == '_' || (isascii(c) && isalnum(c)); }

static bool begins_number(const char *text) { return isdigit((unsigned char)text[text[0] == '.']); }

static int length_of(const char *text) {
    int length = 0;
    bool number = begins_number(text);
    while (in_word(text[length]) ||
           (number && text[length] &&
            (text[length] == '.' || (strchr("+-", text[length]) && tolower(text[length - 1]) == 'e'))))
        length++;
    if (length) return length;
    return 1 + (text[1] && txf_is_among((char[]){text[0], text[1], 0},
                                        "&& || << >> -> ## ** <= >= == != ++ -- += -= *= /= %= &= |= ^="));
}

static const char *end_of_comment(txf_compiler *c, const char *text, int line) {
    if (strncmp(text, "//", 2) == 0) return text + strcspn(text, "\r\n");
    if (strncmp(text, "/*", 2) != 0) return text;
    const char *end = strstr(text + 2, "*/");
    if (!end) txf_refuse(c, line, "this comment has no */");
    return end + 2;
}

static bool ends_line(const char *text) { return text[0] == '\n' || (text[0] == '\r' && text[1] != '\n'); }

txf_token *txf_tokenise(txf_compiler *c, const txf_text *source) {
    enum { MAX_BYTES = 99000 };
    const char *text = source->text;
    if (strlen(text) < source->size) txf_refuse(c, 0, "this is not UTF-8 text; save it as that");
    if (source->size > MAX_BYTES) txf_refuse(c, 0, "it is longer than the limit of %d bytes", MAX_BYTES);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    txf_token head = {.line = source->line}, *last = &head,
              token = {.line = source->line, .begins_line = true};
    while (*text) {
        const char *end = end_of_comment(c, text, token.line);
        token.begins_line |= ends_line(text);
        if (end == text && isspace((unsigned char)*text)) end++;
        if (end > text) {
            for (token.follows_space = true; text < end; text++) token.line += ends_line(text);
            continue;
        }
        int length = length_of(text);
        token.kind = begins_number(text) ? TXF_NUMERAL : in_word(*text) ? TXF_WORD : TXF_PUNCTUATOR;
        token.text = TXF_TEXT(c, "%.*s", length, text);
        last = last->next = TXF_NEW(c, txf_token);
        *last = token;
        token.begins_line = token.follows_space = false;
        text += length;
    }
    last->next = TXF_NEW(c, txf_token);
    *last->next = (txf_token){TXF_END, "", last->line, .begins_line = true};
    return head.next;
}
