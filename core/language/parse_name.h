// Parsing what begins with a name: a variable, a member, or a call.
#pragma once

#include "core/language/parser.h"

// Parses an argument. This is passed in, since expressions and calls contain each other.
typedef txf_ast *txf_parse_argument(txf_compiler *c);

// The next token is a word.
txf_ast *txf_parse_name(txf_compiler *c, txf_parse_argument *argument);

// After the dot.
txf_ast *txf_parse_member(txf_compiler *c, txf_ast *object);

// A call of `store` in the kernel's own cell.
txf_ast *txf_store_node(txf_compiler *c, int channel, txf_ast *value);
