// Parsing and typing expressions, by precedence climbing.
#pragma once

#include "core/language/parser.h"

// With the comma operator, and without it.
txf_ast *txf_parse_expression(txf_compiler *c);
txf_ast *txf_parse_assignment(txf_compiler *c);

// An expression whose value is not used.
txf_ast *txf_parse_effect(txf_compiler *c);

// A list of tokens that holds one expression, which is converted to that type. Outside kernels a bool also
// counts as a number.
txf_ast *txf_parse_whole_expression(txf_compiler *c, const txf_token *tokens, txf_context_kind context,
                                    const txf_type *type);

// Of a binary operator: from 1 for the comma to TXF_PREFIX_PRECEDENCE - 1. It is 0 for any other token.
enum { TXF_ASSIGNMENT_PRECEDENCE = 2, TXF_CONDITIONAL_PRECEDENCE, TXF_PREFIX_PRECEDENCE = 10 };
int txf_precedence_of(const char *symbol);
