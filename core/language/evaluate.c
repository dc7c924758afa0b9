#include "core/language/evaluate.h"

#include <math.h>
#include <string.h>

#include "core/language/built_ins.h"

static double arithmetic(const char *symbol, double a, double b, bool of_ints) {
    bool or_equal = symbol[1] == '=';
    switch (symbol[0]) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return of_ints ? trunc(a / b) : a / b;
    case '%': return fmod(a, b);
    case '<': return or_equal ? a <= b : a < b;
    case '>': return or_equal ? a >= b : a > b;
    case '=': return a == b;
    case '!': return a != b;
    default: return b; // the first operand of &&, || or a comma has not decided
    }
}

static bool call(const txf_ast *node, const double *parameters, double *value) {
    const txf_built_in *f = node->built_in;
    double x[3] = {0}, *next = x;
    if (f->kind != TXF_MATHS) return false;
    for (const txf_ast *argument = node->a; argument; argument = argument->next)
        if (!txf_evaluate(argument, parameters, next++)) return false;
    *value = f->one ? f->one(x[0]) : f->two ? f->two(x[0], x[1]) : fmin(fmax(x[0], x[1]), x[2]);
    return true;
}

static bool combine(const txf_ast *node, const double *parameters, double *value) {
    double a, b;
    if (!txf_evaluate(node->a, parameters, &a)) return false;
    if (node->kind == TXF_CONDITIONAL) return txf_evaluate(a != 0 ? node->b : node->c, parameters, value);
    if (node->kind == TXF_CONVERSION)
        *value = node->type == &txf_int ? trunc(a) : node->type == &txf_bool ? a != 0 : a;
    else if (node->kind == TXF_UNARY)
        *value = node->text[0] == '-' ? -a : a == 0;
    else if (strcmp(node->text, a != 0 ? "||" : "&&") == 0)
        *value = a;
    else if (txf_evaluate(node->b, parameters, &b))
        *value = arithmetic(node->text, a, b, node->type == &txf_int);
    else
        return false;
    return true;
}

static bool value_of(const txf_ast *node, const double *parameters, double *value) {
    switch (node->kind) {
    case TXF_LITERAL: *value = node->value; return true;
    case TXF_NAME: // the parser has folded a constant's value into a literal, if it can
        return node->identifier->is_const && node->identifier->value &&
               node->identifier->value->kind == TXF_LITERAL && value_of(node->identifier->value, NULL, value);
    case TXF_MEMBER:
        if (parameters) *value = parameters[node->identifier->number];
        return parameters != NULL;
    case TXF_BUILT_IN: return call(node, parameters, value);
    case TXF_CONVERSION:
    case TXF_UNARY:
    case TXF_BINARY:
    case TXF_CONDITIONAL: return combine(node, parameters, value);
    default: return false;
    }
}

bool txf_evaluate(const txf_ast *node, const double *parameters, double *value) {
    if (!value_of(node, parameters, value)) return false;
    if (!parameters && node->type == &txf_float) *value = (double)(float)*value; // as the kernel would round
    return node->type != &txf_int || fabs(*value) <= INT32_MAX;
}
