// Evaluates an expression on the host: for #if, for the length of an array, and for a program's formulas.
#pragma once

#include "core/language/ast.h"

// False if it is not constant. `parameters` is NULL where their values are not known.
bool txf_evaluate(const txf_ast *node, const double *parameters, double *value);
