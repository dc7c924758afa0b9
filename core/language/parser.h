// What the parsers of expressions and of statements share: the next token, scopes, nodes and conversions.
#pragma once

#include "core/language/compiler.h"

// ---- Tokens. `words` are separated by spaces.

bool txf_parser_sees(const txf_compiler *c, const char *words);
const txf_token *txf_parser_take(txf_compiler *c);
bool txf_parser_accept(txf_compiler *c, const char *words);
void txf_parser_expect(txf_compiler *c, const char *word);
_Noreturn void txf_parser_unexpected(txf_compiler *c, const txf_token *token, const char *expected);

// ---- Scopes

txf_identifier *txf_parser_find(const txf_compiler *c, const char *name);

// The type that the next token names, or NULL.
const txf_type *txf_parser_sees_type(const txf_compiler *c);

// Declares a name in the innermost block. Its emitted name differs from all in scope, and from the words that
// any back end reserves, since it ends with an underscore.
txf_identifier *txf_parser_declare(txf_compiler *c, txf_identifier identifier);

// Appends a member to a struct.
txf_identifier *txf_parser_add_member(txf_compiler *c, txf_type *type, txf_identifier member);

// ---- Nodes

// Keeps a copy of the node, which takes the last token's line unless it has one.
txf_ast *txf_parser_node(txf_compiler *c, txf_ast node);
txf_ast *txf_parser_literal(txf_compiler *c, const txf_type *type, double value);

// Refuses an array, and the result of a void function.
txf_ast *txf_parser_value(txf_compiler *c, txf_ast *node);

// The only implicit conversion is from int to float.
txf_ast *txf_parser_convert(txf_compiler *c, txf_ast *node, const txf_type *type);

// Refuses all but ints and floats. `user` is the operator or the function, for the message.
txf_ast *txf_parser_number(txf_compiler *c, txf_ast *node, const char *user);
