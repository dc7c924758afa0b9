#include "core/program/subset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/spelling.h"
#include "core/program/reserved_words.h"
#include "core/program/tokens.h"

#define IS txf_token_is

// ---- The language

// The second comparison of a < b < c, which C accepts with an unintended meaning.
static bool is_chained(const txf_token *t) {
    if (!IS(t, "[<>]?(=)") || t->in_directive) return false;
    const txf_token *before = t - 1;
    while (txf_token_is_name(before) || txf_token_is_number(before) || IS(before, "[.+*/-]")) before--;
    return IS(before, "[<>]?(=)") && !before->in_directive;
}

// `at_top` is for the first token of a declaration outside all braces.
static const char *problem_with(const txf_token *t, bool at_top) {
    bool directive = t->begins_line && IS(t, "#");
    if (directive && IS(t + 1, "@(define|undef|if|ifdef|ifndef|elif|else|endif)")) return NULL;
    if (directive)
        return "the directives are #define, #undef and those of #if; a kernel is one file, and includes no "
               "other";
    if (!isascii(t->text[0]))
        return "that is no ASCII character, and may have been pasted from a page or a slide";
    if (IS(t - 2, "#") && IS(t - 1, "@(define|undef)") && txf_word_is_reserved(t->text))
        return "that name is taken; choose another";
    if (IS(t - 1, "[(]") && IS(t, "@(float|int)") && IS(t + 1, "[)]"))
        return "GLSL has no casts; write FLOAT(x) or INT(x)";
    if (IS(t, "@(float|int)") && IS(t + 1, "[(]")) return "C has no constructors; write FLOAT(x) or INT(x)";
    if (IS(t - 1, "@(float|int|bool|void|Cell)") && IS(t, "[*]")) return txf_word_problem("->");
    if (is_chained(t)) return "comparisons do not chain; write a < b && b < c";
    if (IS(t - 1, "=") && IS(t, "{")) return "GLSL 1.20 has no lists of initial values; assign each member";
    if (at_top && txf_token_is_name(t) && txf_token_is_name(t + 1) && !IS(t, "@(FN|const)") &&
        !txf_word_problem(t->text))
        return "begin a function with FN; outside functions there are only constants and structs";
    return txf_word_problem(t->text);
}

// ---- Names

// Whether a name is a macro, or a parameter of the macro that it appears in.
static bool is_macro(const txf_token *tokens, const txf_token *name) {
    for (const txf_token *t = tokens; t->text[0]; t++)
        if (strcmp(t->text, name->text) == 0 &&
            (IS(t - 1, "define") || (name->in_directive && t->line == name->line && IS(t - 1, "[(,]") &&
                                     IS(t + 1, "[),]") && t < name)))
            return true;
    return false;
}

// Only listed built-ins may be called: each compiler has many more, and they do not always agree.
static bool check_call(const txf_token *tokens, const txf_token *name, txf_error *why) {
    for (const txf_token *t = tokens; t <= name; t++)
        if (strcmp(t->text, name->text) == 0 && IS(t - 2, "FN")) return true;
    return txf_word_index(name->text, txf_functions) >= 0 || txf_word_is_reserved(name->text) ||
           IS(name, "@(elif|defined)") || is_macro(tokens, name) ||
           txf_fail(why, TXF_BAD_INPUT,
                    "the portable subset has no function '%s', and none is defined above; %s", name->text,
                    txf_word_advice(name->text, txf_functions).text);
}

static bool check_value(const txf_lattice *lattice, const txf_token *name, txf_error *why) {
    const char *names[TXF_MAX_PARAMETERS + 8] = {0};
    int count = 0;
    for (; txf_expression_names[count]; count++) names[count] = txf_expression_names[count];
    for (int i = 1; i < lattice->parameter_count; i++) names[count++] = lattice->parameter_names[i];
    return txf_word_index(name->text, names) >= 0 || IS(name, "@(true|false)") ||
           txf_fail(why, TXF_BAD_INPUT, "an expression knows no '%s'; %s", name->text,
                    txf_word_advice(name->text, names).text);
}

// ---- Bounds checks of loads and stores whose arguments are literals

typedef struct call {
    int count;
    const txf_token *first[6], *end[6];
} call;

static call call_at(const txf_token *name) {
    call c = {.first = {name + 2}};
    int depth = 0;
    for (const txf_token *t = name + 2; t->text[0] && depth >= 0; t++) {
        depth += IS(t, "[(]") - IS(t, "[)]");
        if (depth > 0 || (depth == 0 && !IS(t, ","))) continue;
        if (c.count < TXF_COUNT(c.end)) c.end[c.count] = t;
        if (++c.count < TXF_COUNT(c.first)) c.first[c.count] = t + 1;
    }
    return c;
}

// The absolute value of an argument that is a number literal, and else 0.
static long magnitude(const call *c, int argument) {
    const txf_token *t = c->first[argument] + IS(c->first[argument], "[+-]");
    return t + 1 == c->end[argument] && txf_token_is_number(t) ? strtol(t->text, NULL, 10) : 0;
}

static bool check_channel(const txf_user_field *field, long channel, txf_error *why) {
    int channels = txf_user_field_layout(field)->channels;
    return channel < channels ||
           txf_fail(why, TXF_BAD_INPUT, "the field '%s' has no channel %ld: it has %d, and they count from 0",
                    field->name, channel, channels);
}

static bool check_load(const txf_lattice *lattice, const txf_token *tokens, const call *c, txf_error *why) {
    if (c->count != 6)
        return txf_fail(why, TXF_BAD_INPUT, "a load is written load(cell, FIELD, channel, dx, dy, dz)");
    const char *macros[TXF_MAX_FIELDS + 1] = {0}, *name = c->first[1]->text;
    for (int i = 0; i < lattice->field_count; i++) macros[i] = lattice->fields[i].macro;
    int index = txf_word_index(name, macros);
    if (index < 0)
        return is_macro(tokens, c->first[1]) ||
               txf_fail(why, TXF_BAD_INPUT, "there is no field %s; a kernel names one in capitals; %s", name,
                        txf_word_advice(name, macros).text);
    const txf_user_field *field = &lattice->fields[index];
    for (int i = 3, ghost = txf_user_field_layout(field)->ghost; i < 6; i++)
        if (magnitude(c, i) > ghost)
            return txf_fail(why, TXF_BAD_INPUT,
                            "this loads from %ld cells away, and the field '%s' has `ghost: %d`; raise that",
                            magnitude(c, i), field->name, ghost);
    return check_channel(field, magnitude(c, 2), why);
}

static bool check_store(const txf_user_field *writes, const call *c, txf_error *why) {
    if (c->count == 3) return check_channel(writes, magnitude(c, 1), why);
    return txf_fail(why, TXF_BAD_INPUT,
                    "a store is written store(cell, channel, value), and goes to the field "
                    "that the kernel writes");
}

// ---- Checking the whole text

static bool check_name(const txf_subset_check *p, const txf_token *tokens, const txf_token *t,
                       txf_error *why) {
    if (!IS(t + 1, "[(]")) return p->writes || check_value(p->lattice, t, why);
    if (!p->writes || !IS(t, "@(load|store)")) return check_call(tokens, t, why);
    call c = call_at(t);
    return IS(t, "load") ? check_load(p->lattice, tokens, &c, why) : check_store(p->writes, &c, why);
}

static bool check_tokens(txf_subset_check *p, const txf_token *tokens, txf_error *error) {
    bool has_kernel = !p->writes, at_top = p->writes != NULL, has_conditionals = false;
    int depth = 0, line = p->line;
    for (const txf_token *t = tokens; t->text[0]; line = t++->line) {
        const char *problem = problem_with(t, at_top && !t->in_directive);
        if (problem)
            return txf_fail(error, TXF_BAD_INPUT, "%s:%d: outside the portable subset, at '%s%s': %s.\n%s",
                            p->path, t->line, isascii(t->text[0]) ? t->text : "?",
                            IS(t, "#") ? t[1].text : "", problem, TXF_SUBSET_NOTE);
        txf_error why = {0};
        if (txf_token_is_name(t) && !check_name(p, tokens, t, &why))
            return txf_fail(error, TXF_BAD_INPUT, "%s:%d: %s", p->path, t->line, why.message);
        for (int i = 0; i < p->lattice->field_count; i++)
            p->reads[i] |= strcmp(t->text, p->lattice->fields[i].macro) == 0;
        has_kernel |= IS(t - 1, "void") && IS(t, "kernel");
        has_conditionals |= IS(t - 1, "#") && IS(t, "if*");
        if (t->in_directive) continue;
        depth += IS(t, "[{(]") - IS(t, "[})]");
        at_top = p->writes && depth == 0 && IS(t, "[;}]");
    }
    // The compiler would report unbalanced brackets in the generated text that follows the user's.
    if (depth && !has_conditionals)
        return txf_fail(error, TXF_BAD_INPUT, "%s:%d: by here %s", p->path, line,
                        !p->writes
                            ? "a ( has no partner; within { } or [ ], put an expression with commas in quotes"
                        : depth > 0 ? "a { or ( is still open"
                                    : "a } or ) is too many");
    return has_kernel ||
           txf_fail(error, TXF_BAD_INPUT, "%s: it needs the function FN void kernel(Cell cell, Parameters p)",
                    p->path);
}

// ---- The text for the compilers

// Copies white space and comments. A backslash would join two lines in C, and not in GLSL 1.20.
static void write_between(FILE *out, const char *from, const char *to) {
    for (; from < to; from++)
        if (*from != '\r') fputc(isascii(*from) && *from != '\\' ? *from : ' ', out);
}

static void write_text(FILE *out, const txf_subset_check *p, const txf_token *tokens, const char *text) {
    fprintf(out, "#line %d \"", p->line);
    for (const char *c = p->path; *c; c++) fputc(strchr("\"\\\n", *c) ? '?' : *c, out);
    fputs("\"\n", out);
    for (const txf_token *t = tokens; t->text[0]; text = t->start + t->length, t++) {
        write_between(out, text, t->start);
        bool integer = IS(t, "+([0-9])"),
             fraction = IS(t, "*([0-9.])?([eE]?([+-])+([0-9]))") && txf_token_is_number(t) && !integer;
        fprintf(out, "%.*s%s", t->length, t->start, fraction ? "f" : integer && !p->writes ? ".0f" : "");
    }
    write_between(out, text, text + strlen(text));
    fputc('\n', out);
    for (const txf_token *t = tokens; t->text[0]; t++) // user macros must not leak into the wrapper
        if (IS(t - 2, "#") && IS(t - 1, "define")) fprintf(out, "#undef %s\n", t->text);
}

char *txf_subset_translate(txf_subset_check *check, const char *text, size_t size, txf_error *error) {
    enum { LIMIT = 99000 }; // so fewer lines than FILE_LINES in source.c
    if (strlen(text) < size)
        txf_error_set(error, TXF_BAD_INPUT, "%s is not UTF-8 text; save it as that", check->path);
    if (size > LIMIT)
        txf_error_set(error, TXF_BAD_INPUT, "%s is longer than the limit of %d bytes", check->path, LIMIT);
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    txf_token *tokens = error->status ? NULL : txf_tokenise(text, check->line, error);
    if (!tokens) return NULL;
    char *source = NULL;
    FILE *out = check_tokens(check, tokens, error) ? txf_text_open(&source, &size, error) : NULL;
    if (out) write_text(out, check, tokens, text);
    free(tokens - TXF_TOKEN_MARGIN);
    if (txf_text_close(out, error)) return source;
    free(source);
    return NULL;
}
