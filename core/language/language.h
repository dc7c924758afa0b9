// The compiler for users' kernels and expressions. It translates them into the dialect of core/kernels, with
// all that C, CUDA and GLSL leave undefined either defined or checked. docs/kernels.md describes the
// language.
#pragma once

#include "core/language/translation.h"

// All results live in the pool.
bool txf_translate_kernel(txf_pool *pool, txf_environment *environment, const txf_text *source,
                          txf_translation *result, txf_error *error);

// Makes a kernel from an expression for each channel.
bool txf_translate_expressions(txf_pool *pool, txf_environment *environment, const txf_text *sources,
                               txf_translation *result, txf_error *error);

// An expression of the parameters, which the host evaluates in doubles. A condition gives 0 or 1.
typedef struct txf_formula {
    const struct txf_ast *tree;
    uint64_t parameters; // a bit for each that it reads
} txf_formula;

bool txf_formula_parse(txf_pool *pool, txf_environment *environment, const txf_text *source,
                       bool is_condition, txf_formula *formula, txf_error *error);
double txf_formula_value(const txf_formula *formula, const double *parameters);
