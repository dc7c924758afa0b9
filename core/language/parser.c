#include "core/language/parser.h"

#include <ctype.h>
#include <string.h>

#include "core/language/hints.h"

// ---- Tokens

bool txf_parser_sees(const txf_compiler *c, const char *words) { return txf_is_among(c->token->text, words); }

const txf_token *txf_parser_take(txf_compiler *c) {
    c->previous = c->token;
    if (c->token->kind != TXF_END) c->token = c->token->next;
    return c->previous;
}

bool txf_parser_accept(txf_compiler *c, const char *words) {
    return txf_parser_sees(c, words) && txf_parser_take(c);
}

void txf_parser_unexpected(txf_compiler *c, const txf_token *token, const char *expected) {
    const char *hint = txf_hint_for(token->text);
    if (hint)
        txf_refuse(c, token->line, "outside the portable subset, at '%s': %s",
                   isascii(token->text[0]) ? token->text : "?", hint);
    if (token->kind != TXF_END)
        txf_refuse(c, token->line, "expected %s, and found '%s'", expected, token->text);
    txf_refuse(c, token->line, "expected %s, and the text ends%s", expected,
               c->context >= TXF_IN_EXPRESSION
                   ? "; within { } or [ ], put an expression with commas in quotes"
                   : "");
}

void txf_parser_expect(txf_compiler *c, const char *word) {
    if (txf_parser_accept(c, word)) return;
    if (c->token->line > c->previous->line && !txf_hint_for(c->token->text))
        txf_refuse(c, c->previous->line, "expected '%s' after '%s'", word, c->previous->text);
    txf_parser_unexpected(c, c->token, TXF_TEXT(c, "'%s'", word));
}

// ---- Scopes

txf_identifier *txf_parser_find(const txf_compiler *c, const char *name) {
    txf_identifier *found = c->scope;
    while (found && strcmp(found->name, name) != 0) found = found->outer;
    return found;
}

const txf_type *txf_parser_sees_type(const txf_compiler *c) {
    const txf_type *types[] = {&txf_void, &txf_bool, &txf_int, &txf_float, &txf_cell, &c->parameters};
    for (int i = 0; i < TXF_COUNT(types); i++)
        if (txf_parser_sees(c, types[i]->name)) return types[i];
    const txf_identifier *found = txf_parser_find(c, c->token->text);
    return found && found->kind == TXF_STRUCT ? found->type : NULL;
}

static bool is_emitted(const txf_identifier *list, const char *emitted) {
    while (list && strcmp(list->emitted, emitted) != 0) list = list->outer;
    return list != NULL;
}

// Adds to a list that `outer` links. The languages reserve some beginnings, and any double underscore.
static txf_identifier *add_to(txf_compiler *c, txf_identifier *list, txf_identifier identifier) {

    const char *name = identifier.name;
    size_t length = strlen(name);
    bool is_plain = name[0] != '_' && name[length - 1] != '_' && !strstr(name, "__") && length < 64 &&
                    !strcasestr(name, "gl_") && strcasecmp(name, "gl") != 0;
    identifier.number = list ? list->number + 1 : 0;
    if (identifier.number > TXF_MAX_NAMES)
        txf_refuse(c, identifier.line, "over %d names are in scope", TXF_MAX_NAMES);
    identifier.emitted = TXF_TEXT(c, "%s_", is_plain ? name : "name");
    for (int i = identifier.number; is_emitted(list, identifier.emitted); i++)
        identifier.emitted = TXF_TEXT(c, "%s%d_", is_plain ? name : "name", i);
    identifier.outer = list;
    txf_identifier *kept = TXF_NEW(c, txf_identifier);
    *kept = identifier;
    return kept;
}

static void refuse_twin(txf_compiler *c, const txf_identifier *from, const txf_identifier *to,
                        const txf_identifier *added) {
    for (; from && from != to; from = from->outer)
        if (strcmp(from->name, added->name) == 0)
            txf_refuse(c, added->line, "'%s' is already declared, in line %d", added->name, from->line);
}

txf_identifier *txf_parser_declare(txf_compiler *c, txf_identifier identifier) {
    refuse_twin(c, c->scope, c->beyond, &identifier);
    return c->scope = add_to(c, c->scope, identifier);
}

txf_identifier *txf_parser_add_member(txf_compiler *c, txf_type *type, txf_identifier member) {
    txf_identifier *last = type->members;
    while (last && last->next) last = last->next;
    refuse_twin(c, last, NULL, &member);
    type->size += member.type->size * txf_max(member.length, 1);
    return *(last ? &last->next : &type->members) = add_to(c, last, member);
}

// ---- Nodes

txf_ast *txf_parser_node(txf_compiler *c, txf_ast node) {
    enum { MAX_DEPTH = 1000, MAX_SIZE = 200000 };
    if (!node.line) node.line = c->previous->line;
    node.size = node.depth = 1;
    TXF_EACH_CHILD(child, &node) {
        node.depth = txf_max(node.depth, child->depth + 1);
        node.size += child->size;
    }
    if (node.depth > MAX_DEPTH || node.size > MAX_SIZE)
        txf_refuse(c, node.line, "this is too long for a driver's compiler; write a loop");
    txf_ast *kept = TXF_NEW(c, txf_ast);
    *kept = node;
    return kept;
}

txf_ast *txf_parser_literal(txf_compiler *c, const txf_type *type, double value) {
    const char *text = type == &txf_bool ? (value != 0 ? "true" : "false")
                                         : TXF_TEXT(c, type == &txf_int ? "%.0f" : "%.0f.0", value);
    return txf_parser_node(c, (txf_ast){TXF_LITERAL, .text = text, .type = type, .value = value});
}

txf_ast *txf_parser_value(txf_compiler *c, txf_ast *node) {
    if (node->length)
        txf_refuse(c, node->line, "'%s' is an array, and needs an index here", node->identifier->name);
    if (node->type == &txf_void) txf_refuse(c, node->line, "that function returns no value");
    return node;
}

txf_ast *txf_parser_convert(txf_compiler *c, txf_ast *node, const txf_type *type) {
    const txf_type *from = txf_parser_value(c, node)->type;
    if (from == type) return node;
    if (from == &txf_int && type == &txf_float && node->kind == TXF_LITERAL)
        return txf_parser_literal(c, type, node->value);
    if ((from == &txf_int && type == &txf_float) || c->context == TXF_IN_DIRECTIVE)
        return txf_parser_node(c, (txf_ast){TXF_CONVERSION, node->line, .a = node, .type = type});
    bool is_scalar = from == &txf_bool || from == &txf_int || from == &txf_float;
    txf_refuse(c, node->line, "expected a value of the type %s, and this is of the type %s%s", type->name,
               from->name,
               !is_scalar           ? ""
               : type == &txf_bool  ? "; write a comparison, such as x != 0"
               : type == &txf_int   ? "; the conversion is written INT(x)"
               : type == &txf_float ? "; the conversion is written FLOAT(x)"
                                    : "");
}

txf_ast *txf_parser_number(txf_compiler *c, txf_ast *node, const char *user) {
    const txf_type *type = txf_parser_value(c, node)->type;
    if (type == &txf_int || type == &txf_float) return node;
    if (c->context == TXF_IN_DIRECTIVE) return txf_parser_convert(c, node, &txf_int);
    txf_refuse(c, node->line, "'%s' takes numbers, and this is of the type %s%s", user, type->name,
               type != &txf_bool       ? ""
               : strchr("<>", user[0]) ? "; comparisons do not chain, so write a < b && b < c"
                                       : "; the conversion is written FLOAT(x) or INT(x)");
}
