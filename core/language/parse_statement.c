#include "core/language/parse_statement.h"

#include "core/language/evaluate.h"
#include "core/language/parse_expression.h"

enum {
    MAX_LOCAL_SIZE = 16384
}; // scalars in one function; a GPU keeps what its registers cannot in slow memory

// ---- Declarations

static const txf_type *parse_type(txf_compiler *c) {
    const txf_type *type = txf_parser_sees_type(c);
    if (!type) txf_parser_unexpected(c, c->token, "a type");
    txf_parser_take(c);
    if (txf_parser_sees(c, "* &"))
        txf_refuse(c, c->token->line, "GLSL has no pointers; pass and return values");
    return type;
}

static const char *parse_new_name(txf_compiler *c) {
    if (txf_parser_sees(c, "("))
        txf_refuse(c, c->token->line, "C has no constructors; write FLOAT(x) or INT(x)");
    if (c->token->kind != TXF_WORD ||
        txf_parser_sees(c, "void bool int float Cell Parameters const true false if else for while do break "
                           "continue return FN STRUCT"))
        txf_parser_unexpected(c, c->token, "a name");
    return txf_parser_take(c)->text;
}

// What follows the type: a name, and perhaps a length. A prototype's parameter may have no name.
static txf_identifier parse_declarator(txf_compiler *c, const txf_type *type, bool is_const,
                                       const char *name) {
    txf_identifier variable = {TXF_VARIABLE, name ? name : parse_new_name(c), .type = type,
                               .is_const = is_const};
    variable.line = c->previous->line;
    if (type == &txf_void) txf_refuse(c, variable.line, "a variable cannot be void");
    if (txf_parser_accept(c, "[")) {
        double length = 0;
        if (txf_parser_sees(c, "]") ||
            !txf_evaluate(txf_parser_convert(c, txf_parse_expression(c), &txf_int), NULL, &length) ||
            length < 1 || type == &txf_cell)
            txf_refuse(c, variable.line, "an array has a constant length of 1 or more, and holds no Cell");
        txf_parser_expect(c, "]");
        if (txf_parser_sees(c, "[")) txf_refuse(c, variable.line, "an array in GLSL 1.20 has one dimension");
        variable.length = (int)length;
    }
    c->local_size += (double)type->size * txf_max(variable.length, 1);
    if (c->local_size > MAX_LOCAL_SIZE)
        txf_refuse(c, variable.line, "a function or a struct holds at most %d numbers; keep more in a field",
                   MAX_LOCAL_SIZE);
    return variable;
}

// Returns the end of the list that `last` ends, with a declaration for each variable.
static txf_ast *parse_declaration(txf_compiler *c, txf_ast *last) {
    bool is_const = txf_parser_accept(c, "const");
    const txf_type *type = parse_type(c);
    if (!c->function && !is_const)
        txf_refuse(c, c->token->line,
                   "begin a function with FN; outside functions there are only constants and structs");
    do {
        txf_identifier variable = parse_declarator(c, type, is_const, NULL);
        if (!c->function) variable.kind = TXF_CONSTANT;
        if (txf_parser_accept(c, "=")) variable.value = txf_parser_convert(c, txf_parse_assignment(c), type);
        if (variable.length ? variable.value || is_const : !variable.value && (is_const || type == &txf_cell))
            txf_refuse(c, variable.line,
                       variable.length ? "the elements of '%s' are assigned one by one"
                                       : "'%s' needs a value",
                       variable.name);
        double value;
        if (is_const && type == &txf_int && txf_evaluate(variable.value, NULL, &value))
            variable.value = txf_parser_literal(c, type, value);
        last = last->next = txf_parser_node(c, (txf_ast){TXF_DECLARATION, .a = variable.value,
                                                         .identifier = txf_parser_declare(c, variable)});
    } while (txf_parser_accept(c, ","));
    txf_parser_expect(c, ";");
    return last;
}

static bool sees_declaration(const txf_compiler *c) {
    return txf_parser_sees(c, "const") || txf_parser_sees_type(c);
}

// ---- Statements

// Returns what close_scope needs.
static txf_identifier *open_scope(txf_compiler *c) {
    txf_identifier *outer = c->beyond;
    c->beyond = c->scope;
    txf_compiler_descend(c, c->token->line);
    return outer;
}

static void close_scope(txf_compiler *c, txf_identifier *outer) {
    c->scope = c->beyond;
    c->beyond = outer;
    c->depth--;
}

static txf_ast *parse_statement(txf_compiler *c, txf_ast *last);

// Statements in braces, or a single one.
static txf_ast *parse_block(txf_compiler *c) {
    txf_identifier *outer = open_scope(c);
    txf_ast head = {0}, *last = &head;
    int line = c->token->line;
    if (!txf_parser_accept(c, "{"))
        parse_statement(c, last);
    else
        while (!txf_parser_accept(c, "}")) {
            if (c->token->kind == TXF_END) txf_refuse(c, line, "this { is still open where the text ends");
            last = parse_statement(c, last);
        }
    close_scope(c, outer);
    return txf_parser_node(c, (txf_ast){TXF_BLOCK, .a = head.next});
}

static txf_ast *parse_condition(txf_compiler *c) {
    txf_parser_expect(c, "(");
    txf_ast *condition = txf_parser_convert(c, txf_parse_expression(c), &txf_bool);
    txf_parser_expect(c, ")");
    return condition;
}

static txf_ast *parse_simple_statement(txf_compiler *c, txf_ast *last) {
    if (txf_parser_accept(c, ";")) return last;
    if (sees_declaration(c)) return parse_declaration(c, last);
    last->next = txf_parser_node(c, (txf_ast){TXF_DISCARD, .a = txf_parse_effect(c)});
    txf_parser_expect(c, ";");
    return last->next;
}

static void parse_for_head(txf_compiler *c, txf_ast *loop) {
    txf_ast head = {0};
    txf_parser_expect(c, "(");
    parse_simple_statement(c, &head);
    loop->a = head.next;
    loop->b = txf_parser_sees(c, ";") ? txf_parser_literal(c, &txf_bool, 1)
                                      : txf_parser_convert(c, txf_parse_expression(c), &txf_bool);
    txf_parser_expect(c, ";");
    if (!txf_parser_sees(c, ")")) loop->c = txf_parse_effect(c);
    txf_parser_expect(c, ")");
}

static txf_ast *parse_loop(txf_compiler *c) {
    const txf_token *keyword = txf_parser_take(c);
    txf_ast loop = {keyword->text[0] == 'd' ? TXF_DO : TXF_FOR, .line = keyword->line};
    txf_identifier *outer = open_scope(c);
    if (keyword->text[0] == 'f') parse_for_head(c, &loop);
    if (keyword->text[0] == 'w') loop.b = parse_condition(c);
    c->loop_depth++;
    loop.d = parse_block(c);
    c->loop_depth--;
    if (loop.kind == TXF_DO) {
        txf_parser_expect(c, "while");
        loop.b = parse_condition(c);
        txf_parser_expect(c, ";");
    }
    close_scope(c, outer);
    return txf_parser_node(c, loop);
}

static txf_ast *parse_jump(txf_compiler *c) {
    const txf_token *keyword = txf_parser_take(c);
    const txf_type *type = c->function->type;
    txf_ast jump = {TXF_JUMP, keyword->line, .text = keyword->text};
    bool returns = keyword->text[0] == 'r';
    if (!returns && !c->loop_depth)
        txf_refuse(c, keyword->line, "'%s' stands outside any loop", keyword->text);
    if (returns && txf_parser_sees(c, ";") != (type == &txf_void))
        txf_refuse(c, keyword->line, "%s returns %s", c->function->name,
                   type == &txf_void ? "nothing; a kernel's result goes to store(cell, channel, value)"
                                     : "a value");
    if (returns && type != &txf_void) jump.a = txf_parser_convert(c, txf_parse_expression(c), type);
    txf_parser_expect(c, ";");
    return txf_parser_node(c, jump);
}

// Appends to the list that `last` ends, and returns its new end.
static txf_ast *parse_statement(txf_compiler *c, txf_ast *last) {
    if (txf_parser_sees(c, "{")) return last->next = parse_block(c);
    if (txf_parser_sees(c, "for while do")) return last->next = parse_loop(c);
    if (txf_parser_sees(c, "break continue return")) return last->next = parse_jump(c);
    if (txf_parser_sees(c, "else")) txf_refuse(c, c->token->line, "this 'else' follows no 'if'");
    if (!txf_parser_accept(c, "if")) return parse_simple_statement(c, last);
    txf_ast branch = {TXF_IF, .a = parse_condition(c)};
    branch.b = parse_block(c);
    if (txf_parser_accept(c, "else")) branch.c = parse_block(c);
    return last->next = txf_parser_node(c, branch);
}

// ---- The file

static void parse_struct(txf_compiler *c) {
    txf_parser_expect(c, "(");
    txf_type *type = TXF_NEW(c, txf_type);
    type->name = parse_new_name(c);
    int line = c->previous->line;
    txf_parser_expect(c, ")");
    txf_parser_expect(c, "{");
    do {
        const txf_type *of_members = parse_type(c);
        if (of_members == &txf_cell) txf_refuse(c, c->token->line, "a struct cannot hold a Cell");
        do txf_parser_add_member(c, type, parse_declarator(c, of_members, false, NULL));
        while (txf_parser_accept(c, ","));
        txf_parser_expect(c, ";");
    } while (!txf_parser_accept(c, "}"));
    txf_parser_expect(c, ";");
    type->emitted =
        txf_parser_declare(c, (txf_identifier){TXF_STRUCT, type->name, .type = type, .line = line})->emitted;
}

static txf_identifier *parse_parameters(txf_compiler *c) {
    txf_identifier head = {0}, *last = &head;
    txf_parser_expect(c, "(");
    if (txf_parser_sees(c, "void") && txf_is_among(c->token->next->text, ")")) txf_parser_take(c);
    for (int i = 0; i ? txf_parser_accept(c, ",") : !txf_parser_sees(c, ")"); i++) {
        bool is_const = txf_parser_accept(c, "const");
        const txf_type *type = parse_type(c);
        const char *name = txf_parser_sees(c, ", ) [") ? TXF_TEXT(c, "_%d", i) : NULL;
        last = last->next = txf_parser_declare(c, parse_declarator(c, type, is_const, name));
    }
    txf_parser_expect(c, ")");
    return head.next;
}

static bool are_alike(const txf_identifier *a, const txf_identifier *b) {
    for (; a && b && a->type == b->type && a->length == b->length; a = a->next) b = b->next;
    return !a && !b;
}

static void parse_function(txf_compiler *c) {
    txf_identifier added = {TXF_FUNCTION, .type = parse_type(c)};
    added.name = parse_new_name(c);
    added.line = c->previous->line;
    if (added.type == &txf_cell)
        txf_refuse(c, added.line, "a function cannot return a Cell; load_at reads any cell");
    txf_identifier *prototype = txf_parser_find(c, added.name);
    if (prototype && prototype->kind != TXF_FUNCTION) prototype = NULL;
    c->function = prototype ? prototype : txf_parser_declare(c, added);
    txf_identifier *outer = open_scope(c), *parameters = parse_parameters(c);
    if (prototype && (prototype->type != added.type || !are_alike(prototype->parameters, parameters)))
        txf_refuse(c, added.line, "%s has other types in line %d", added.name, prototype->line);
    if (!txf_parser_sees(c, "{ ;")) txf_parser_expect(c, "{");
    if (!c->function->value) c->function->parameters = parameters;
    if (!txf_parser_accept(c, ";")) {
        if (c->function->value)
            txf_refuse(c, added.line, "'%s' is already declared, in line %d", added.name, c->function->line);
        c->function->value = parse_block(c);
    }
    close_scope(c, outer);
    c->function = NULL;
}

txf_identifier *txf_parse_file(txf_compiler *c, const txf_token *tokens) {
    c->context = TXF_IN_KERNEL;
    for (c->token = c->previous = tokens; c->token->kind != TXF_END; c->local_size = 0) {
        if (txf_parser_accept(c, "STRUCT"))
            parse_struct(c);
        else if (txf_parser_accept(c, "FN"))
            parse_function(c);
        else if (sees_declaration(c))
            parse_declaration(c, &(txf_ast){0});
        else if (!txf_parser_accept(c, ";"))
            txf_parser_unexpected(c, c->token, "a function that begins with FN, a constant or a struct");
    }
    txf_identifier *kernel = txf_parser_find(c, "kernel");
    txf_identifier second = {.type = &c->parameters}, first = {.type = &txf_cell, .next = &second};
    if (!kernel || !kernel->value || kernel->type != &txf_void || !are_alike(kernel->parameters, &first))
        txf_refuse(c, kernel ? kernel->line : 0,
                   "it needs the function FN void kernel(Cell cell, Parameters p)");
    return kernel;
}
