// Words that a user kernel may not use, because C, CUDA or GLSL lacks or reserves them.
#pragma once

#include "core/base/error.h"

// Why a name or an operator is not portable, and what to write instead. NULL if there is no known problem.
const char *txf_word_problem(const char *word);

// Whether the kernel language or the generated wrapper uses the word.
bool txf_word_is_reserved(const char *word);

// Validates the name of a field or a parameter.
bool txf_name_check(const char *name, txf_error *error);

// NULL-terminated lists: the portable built-in functions, and the predefined names in an expression.
extern const char *const txf_functions[], *const txf_expression_names[];
