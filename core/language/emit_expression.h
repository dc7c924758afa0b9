// Writing an expression in the kernel dialect, with the run-time checks that its ranges do not rule out.
#pragma once

#include "core/language/compiler.h"

void txf_emit_expression(txf_compiler *c, FILE *out, const txf_ast *node);

// In brackets, unless it binds more tightly than an operator of that precedence.
void txf_emit_operand(txf_compiler *c, FILE *out, const txf_ast *node, int precedence);

// Registers a run-time check, and returns the number by which the kernel reports it.
int txf_add_check(txf_compiler *c, int line, const char *format, ...) TXF_PRINTF(3, 4);
