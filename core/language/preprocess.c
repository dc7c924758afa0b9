#include "core/language/preprocess.h"

#include <string.h>

#include "core/language/evaluate.h"
#include "core/language/parse_expression.h"

enum { MAX_ARGUMENTS = 32 };

typedef struct macro {
    const char *name, *parameters[MAX_ARGUMENTS];
    int count;             // of parameters; -1 if it has no brackets
    const txf_token *body; // which ends with its line; NULL after #undef
    const struct macro *earlier;
} macro;

// A macro is not expanded within its own expansion.
struct txf_expansion {
    const macro *macro;
    const struct txf_expansion *outer;
};

typedef struct preprocessor {
    txf_compiler *c;
    const macro *macros;
} preprocessor;

static bool is(const txf_token *token, const char *words) { return txf_is_among(token->text, words); }

static const macro *macro_named(const preprocessor *p, const char *name) {
    const macro *m = p->macros;
    while (m && strcmp(m->name, name) != 0) m = m->earlier;
    return m && m->body ? m : NULL;
}

// ---- Expansion

static txf_token *append(preprocessor *p, txf_token *last, txf_token token) {
    last->next = TXF_NEW(p->c, txf_token);
    *last->next = token;
    last->next->begins_line = token.kind == TXF_END;
    return last->next;
}

static txf_token *end_list(preprocessor *p, txf_token *head, txf_token *last, int line) {
    append(p, last, (txf_token){TXF_END, "", .line = line});
    return head->next;
}

static bool expand(preprocessor *p, txf_token **at);

static txf_token *expand_all(preprocessor *p, txf_token *token) {
    txf_compiler_descend(p->c, token->line);
    txf_token head = {0}, *last = &head;
    while (token->kind != TXF_END) {
        if (expand(p, &token)) continue;
        last = append(p, last, *token);
        token = token->next;
    }
    p->c->depth--;
    return end_list(p, &head, last, token->line);
}

// Reads a macro's arguments, each expanded. Returns the closing bracket.
static txf_token *read_arguments(preprocessor *p, const macro *m, txf_token *name, txf_token **arguments) {
    txf_token *t = name->next;
    int count = 0;
    if (!m->count && is(t->next, ")")) return t->next;
    for (; !is(t, ")") && count < m->count; count++) {
        txf_token head = {0}, *last = &head;
        t = t->next;
        for (int depth = 0; depth || !is(t, ", )"); t = t->next) {
            if (t->kind == TXF_END) txf_refuse(p->c, name->line, "the ( after %s has no partner", m->name);
            depth += is(t, "(") - is(t, ")");
            last = append(p, last, *t);
        }
        arguments[count] = expand_all(p, end_list(p, &head, last, t->line));
    }
    if (count < m->count || !is(t, ")"))
        txf_refuse(p->c, name->line, "the macro %s takes %d arguments", m->name, m->count);
    return t;
}

// If the token is a macro's name, replaces it by the expansion, which leads on to the rest of the list.
static bool expand(preprocessor *p, txf_token **at) {
    txf_token *name = *at, *arguments[MAX_ARGUMENTS] = {0}, head = {0}, *last = &head;
    const macro *m = name->kind == TXF_WORD ? macro_named(p, name->text) : NULL;
    if (!m || (m->count >= 0 && !is(name->next, "("))) return false;
    for (const struct txf_expansion *e = name->expansion; e; e = e->outer)
        if (e->macro == m) return false;
    txf_token *rest = (m->count < 0 ? name : read_arguments(p, m, name, arguments))->next;
    struct txf_expansion *expansion = TXF_NEW(p->c, struct txf_expansion);
    *expansion = (struct txf_expansion){m, name->expansion};
    for (const txf_token *t = m->body; !t->begins_line; t = t->next) {
        int i = 0;
        while (i < m->count && strcmp(m->parameters[i], t->text) != 0) i++;
        if (i >= m->count)
            last = append(p, last, (txf_token){t->kind, t->text, name->line, .expansion = expansion});
        for (const txf_token *a = i < m->count ? arguments[i] : NULL; a && a->kind != TXF_END; a = a->next)
            last = append(p, last, (txf_token){a->kind, a->text, a->line, .expansion = expansion});
    }
    last->next = rest;
    *at = head.next;
    return true;
}

// ---- Directives

static const txf_token *word_at(preprocessor *p, const txf_token *token, int line) {
    if (token->kind != TXF_WORD || token->begins_line) txf_refuse(p->c, line, "a name is missing");
    return token;
}

static macro *add_macro(preprocessor *p, const char *name, const txf_token *body) {
    macro *m = TXF_NEW(p->c, macro);
    *m = (macro){name, .count = -1, .body = body, .earlier = p->macros};
    p->macros = m;
    return m;
}

static void define(preprocessor *p, const txf_token *name) {
    const txf_token *t = name->next;
    macro *m = add_macro(p, name->text, t);
    if (is(t, "(") && !t->follows_space) {
        m->count = 0;
        if (is(t->next, ")")) t = t->next;
        for (; is(t, m->count ? "," : "(") && m->count < MAX_ARGUMENTS; t = t->next->next)
            m->parameters[m->count++] = word_at(p, t->next, name->line)->text;
        if (!is(t, ")") || t->begins_line)
            txf_refuse(p->c, name->line, "expected ) after the macro's parameters");
        m->body = t->next;
    }
    for (t = m->body; !t->begins_line; t = t->next)
        if (is(t, "\\ # ##")) txf_parser_unexpected(p->c, t, "the macro's text");
}

static bool condition_holds(preprocessor *p, const txf_token *directive) {
    txf_token head = {0}, *last = &head;
    int line = directive->line;
    if (is(directive, "ifdef ifndef"))
        return is(directive, "ifdef") == (macro_named(p, word_at(p, directive->next, line)->text) != NULL);
    for (const txf_token *t = directive->next; !t->begins_line; t = t->next) {
        last = append(p, last, *t);
        if (!is(t, "defined")) continue;
        bool bracketed = is(t->next, "(");
        t = word_at(p, bracketed ? t->next->next : t->next, line);
        *last = (txf_token){TXF_NUMERAL, macro_named(p, t->text) ? "1" : "0", .line = line};
        if (bracketed && is(t->next, ")")) t = t->next;
    }
    txf_token *tokens = expand_all(p, end_list(p, &head, last, line));
    for (txf_token *t = tokens; t->kind != TXF_END; t = t->next)
        if (t->kind == TXF_WORD) *t = (txf_token){TXF_NUMERAL, "0", line, .next = t->next};
    double value;
    if (!txf_evaluate(txf_parse_whole_expression(p->c, tokens, TXF_IN_DIRECTIVE, &txf_bool), NULL, &value))
        txf_refuse(p->c, line, "this condition divides by zero");
    return value != 0;
}

// An open #if.
typedef struct conditional {
    int line;
    bool is_on, is_decided;
    struct conditional *outer;
} conditional;

static conditional *obey(preprocessor *p, const txf_token *word, conditional *open) {
    if (is(word, "if ifdef ifndef")) {
        conditional *inner = TXF_NEW(p->c, conditional);
        *inner = (conditional){word->line, .is_decided = !open->is_on, .outer = open};
        open = inner;
    }
    if (is(word, "elif else endif") && !open->outer)
        txf_refuse(p->c, word->line, "this #%s has no #if", word->text);
    if (is(word, "endif")) return open->outer;
    if (is(word, "if ifdef ifndef elif else")) {
        open->is_on = !open->is_decided && (is(word, "else") || condition_holds(p, word));
        open->is_decided |= open->is_on;
    } else if (open->is_on && is(word, "define")) {
        define(p, word_at(p, word->next, word->line));
    } else if (open->is_on && is(word, "undef")) {
        add_macro(p, word_at(p, word->next, word->line)->text, NULL);
    } else if (open->is_on) {
        txf_refuse(p->c, word->line,
                   "the directives are #define, #undef and those of #if; a kernel is one file, and includes "
                   "no other");
    }
    return open;
}

static void predefine(preprocessor *p, const char *name, int value) {
    txf_token head = {0}, number = {TXF_NUMERAL, .text = TXF_TEXT(p->c, "%d", value)};
    add_macro(p, name, end_list(p, &head, append(p, &head, number), 0));
}

txf_token *txf_preprocess(txf_compiler *c, txf_token *t) {
    preprocessor p = {c, NULL};
    for (int axis = 0; axis < 3; axis++)
        predefine(&p, TXF_TEXT(c, "CELLS_%c", "XYZ"[axis]), c->environment->cells[axis]);
    predefine(&p, "CHANNELS", c->environment->channels);
    conditional file = {.is_on = true}, *open = &file;
    txf_token head = {0}, *last = &head;
    while (t->kind != TXF_END) {
        if (t->begins_line && is(t, "#")) {
            if (!t->next->begins_line) open = obey(&p, t->next, open);
            for (t = t->next; !t->begins_line;) t = t->next;
        } else if (!open->is_on || !expand(&p, &t)) {
            if (open->is_on) last = append(&p, last, *t);
            t = t->next;
        }
    }
    if (open->outer) txf_refuse(c, open->line, "this #if has no #endif");
    return end_list(&p, &head, last, t->line);
}
