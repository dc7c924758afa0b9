#include "core/language/parse_expression.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "core/language/evaluate.h"
#include "core/language/parse_name.h"

int txf_precedence_of(const char *symbol) {
    static const char *const LEVELS[TXF_PREFIX_PRECEDENCE] = {"",   ",",     "",          "",    "||",
                                                              "&&", "== !=", "< > <= >=", "+ -", "* / %"};
    int level = TXF_PREFIX_PRECEDENCE - 1;
    while (level && !txf_is_among(symbol, LEVELS[level])) level--;
    return level;
}

// ---- Typing

static txf_ast *binary(txf_compiler *c, const char *symbol, txf_ast *a, txf_ast *b, int line) {
    bool of_bools = txf_is_among(symbol, "&& ||") ||
                    (txf_is_among(symbol, "== !=") && a->type == &txf_bool && b->type == &txf_bool);
    if (!of_bools) {
        a = txf_parser_number(c, a, symbol);
        b = txf_parser_number(c, b, symbol);
    }
    const txf_type *type = of_bools ? &txf_bool : a->type == &txf_float ? a->type : b->type;
    if (symbol[0] == '%' && type != &txf_int)
        txf_refuse(c, line, "%% is the remainder of ints; write mod(a, b) for floats");
    return txf_parser_node(c, (txf_ast){TXF_BINARY, line, symbol, txf_parser_convert(c, a, type),
                                        txf_parser_convert(c, b, type),
                                        .type = txf_is_among(symbol, "+ - * / %") ? type : &txf_bool});
}

static txf_ast *assignment(txf_compiler *c, txf_ast *target, txf_ast *value) {
    const txf_ast *root = txf_parser_value(c, target);
    while (root->kind == TXF_MEMBER || root->kind == TXF_INDEX) root = root->a;
    if (root->kind != TXF_NAME || c->context != TXF_IN_KERNEL)
        txf_refuse(c, target->line, "only a kernel's variable can be changed; a comparison is written ==");
    if (root->type == &txf_cell)
        txf_refuse(c, target->line,
                   "a Cell cannot be changed; load_at(FIELD, channel, x, y, z) reads any cell");
    if (root->identifier->is_const) txf_refuse(c, target->line, "'%s' is const", root->identifier->name);
    root->identifier->assignments++;
    return txf_parser_node(c,
                           (txf_ast){TXF_ASSIGNMENT, target->line, .a = target,
                                     .b = txf_parser_convert(c, value, target->type), .type = target->type});
}

static txf_ast *stepped(txf_compiler *c, txf_ast *value, bool up) {
    return binary(c, up ? "+" : "-", value, txf_parser_literal(c, &txf_int, 1), value->line);
}

// ---- The grammar

static txf_ast *number(txf_compiler *c) {
    const txf_token *token = txf_parser_take(c);
    const char *text = token->text;
    bool is_hex = strpbrk(text, "xX"), is_whole = is_hex || !strpbrk(text, ".eE");
    char *end;
    double value = is_whole ? (double)strtoull(text, &end, c->context < TXF_IN_EXPRESSION || is_hex ? 0 : 10)
                            : strtod(text, &end);
    if (*end && (is_whole || !txf_is_among(end, "f F")))
        txf_refuse(c, token->line, "'%s' is no number; an int is written as 12, and a float as 12.0", text);
    const txf_type *type = is_whole && c->context < TXF_IN_EXPRESSION ? &txf_int : &txf_float;
    if (value > (type == &txf_int ? INT32_MAX : is_whole ? 1e19 : (double)FLT_MAX * (1 + 2e-8)))
        txf_refuse(c, token->line, "%s is too large for the type %s", text, type->name);
    if (is_whole) return txf_parser_literal(c, type, value);
    return txf_parser_node(c, (txf_ast){TXF_LITERAL, .text = TXF_TEXT(c, "%.*s", (int)(end - text), text),
                                        .type = type, .value = value});
}

static txf_ast *primary(txf_compiler *c) {
    if (c->token->kind == TXF_NUMERAL) return number(c);
    if (txf_parser_sees(c, "float int"))
        txf_refuse(c, c->token->line, "GLSL has no casts, and C no constructors; write FLOAT(x) or INT(x)");
    if (c->token->kind == TXF_WORD) return txf_parse_name(c, txf_parse_assignment);
    if (txf_parser_sees(c, "{"))
        txf_refuse(c, c->token->line, "GLSL 1.20 has no lists of initial values; assign each member");
    if (!txf_parser_accept(c, "(")) txf_parser_unexpected(c, c->token, "a value");
    txf_ast *inner = txf_parse_expression(c);
    txf_parser_expect(c, ")");
    return inner;
}

static txf_ast *element(txf_compiler *c, txf_ast *array) {
    if (!array->length) txf_refuse(c, array->line, "only an array takes an index, and it takes one");
    txf_ast *index = txf_parser_convert(c, txf_parse_expression(c), &txf_int);
    txf_parser_expect(c, "]");
    double value;
    if (txf_evaluate(index, NULL, &value) && (value < 0 || value >= array->length))
        txf_refuse(c, index->line, "the array '%s' has no element %.0f: it has %d, and they count from 0",
                   array->identifier->name, value, array->length);
    return txf_parser_node(c, (txf_ast){TXF_INDEX, .a = array, .b = index, .type = array->type});
}

static txf_ast *postfix(txf_compiler *c) {
    txf_ast *node = primary(c);
    while (txf_parser_sees(c, c->context == TXF_IN_KERNEL ? "[ . ++ --" : "[ .")) {
        char symbol = txf_parser_take(c)->text[0];
        if (symbol == '[') {
            node = element(c, node);
        } else if (symbol == '.') {
            node = txf_parse_member(c, node);
        } else {
            node = stepped(c, assignment(c, node, stepped(c, node, symbol == '+')), symbol != '+');
            node->is_postfix = true;
        }
    }
    return node;
}

static txf_ast *prefix(txf_compiler *c) {
    if (!txf_parser_sees(c, "+ - ! ++ --")) return postfix(c);
    const txf_token *symbol = txf_parser_take(c);
    txf_compiler_descend(c, symbol->line);
    txf_ast *a = prefix(c);
    c->depth--;
    if (symbol->text[1]) return assignment(c, a, stepped(c, a, symbol->text[0] == '+'));
    a = symbol->text[0] == '!' ? txf_parser_convert(c, a, &txf_bool) : txf_parser_number(c, a, symbol->text);
    return symbol->text[0] == '+'
               ? a
               : txf_parser_node(c, (txf_ast){TXF_UNARY, symbol->line, symbol->text, a, .type = a->type});
}

static txf_ast *operators_above(txf_compiler *c, int level) {
    txf_ast *node = prefix(c);
    while (txf_precedence_of(c->token->text) > level) {
        const txf_token *symbol = txf_parser_take(c);
        node =
            binary(c, symbol->text, node, operators_above(c, txf_precedence_of(symbol->text)), symbol->line);
    }
    return node;
}

// After the question mark.
static txf_ast *conditional(txf_compiler *c, txf_ast *condition) {
    txf_ast *yes = txf_parse_expression(c);
    txf_parser_expect(c, ":");
    txf_ast *no = txf_parse_assignment(c);
    const txf_type *type = no->type == &txf_float ? no->type : yes->type;
    if (type == &txf_cell) txf_refuse(c, yes->line, "there is only one Cell to choose");
    return txf_parser_node(c, (txf_ast){TXF_CONDITIONAL, condition->line,
                                        .a = txf_parser_convert(c, condition, &txf_bool),
                                        .b = txf_parser_convert(c, yes, type),
                                        .c = txf_parser_convert(c, no, type), .type = type});
}

txf_ast *txf_parse_assignment(txf_compiler *c) {
    txf_compiler_descend(c, c->token->line);
    txf_ast *node = operators_above(c, TXF_CONDITIONAL_PRECEDENCE);
    if (txf_parser_accept(c, "?")) {
        node = conditional(c, node);
    } else if (txf_parser_accept(c, "=")) {
        node = assignment(c, node, txf_parse_assignment(c));
    } else if (txf_parser_accept(c, "+= -= *= /= %=")) {
        const char *symbol = TXF_TEXT(c, "%c", c->previous->text[0]);
        node = assignment(c, node, binary(c, symbol, node, txf_parse_assignment(c), node->line));
    }
    c->depth--;
    return node;
}

static txf_ast *without_value(txf_compiler *c, txf_ast *node) {
    if (node->type != &txf_void) txf_parser_value(c, node);
    return node->is_postfix ? node->a : node;
}

static txf_ast *sequence(txf_compiler *c, bool has_value) {
    txf_ast *node = txf_parse_assignment(c);
    while (c->context == TXF_IN_KERNEL && txf_parser_accept(c, ",")) {
        txf_ast *next = txf_parse_assignment(c);
        next = has_value ? txf_parser_value(c, next) : without_value(c, next);
        node = txf_parser_node(
            c, (txf_ast){TXF_BINARY, 0, ",", without_value(c, node), next, .type = next->type});
    }
    return has_value ? node : without_value(c, node);
}

txf_ast *txf_parse_expression(txf_compiler *c) { return sequence(c, true); }

txf_ast *txf_parse_effect(txf_compiler *c) { return sequence(c, false); }

txf_ast *txf_parse_whole_expression(txf_compiler *c, const txf_token *tokens, txf_context_kind context,
                                    const txf_type *type) {
    c->context = context;
    c->token = c->previous = tokens;
    txf_ast *node = txf_parse_expression(c);
    if (c->token->kind != TXF_END) txf_parser_unexpected(c, c->token, "an operator");
    if (node->type == &txf_bool && type == &txf_float)
        return txf_parser_node(c, (txf_ast){TXF_CONVERSION, .a = node, .type = type});
    return txf_parser_convert(c, node, type);
}
