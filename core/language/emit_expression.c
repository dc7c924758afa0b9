#include "core/language/emit_expression.h"

#include <math.h>
#include <string.h>

#include "core/language/built_ins.h"
#include "core/language/parse_expression.h"
#include "core/language/ranges.h"

int txf_add_check(txf_compiler *c, int line, const char *format, ...) {
    char message[512];
    TXF_FORMAT(message, sizeof message, format);
    txf_translation *t = c->result;
    t->checks =
        txf_compiler_need(c, txf_pool_grow(c->kept, t->checks, t->check_count, sizeof *t->checks, c->error));
    t->checks[t->check_count] =
        (txf_check){line, txf_compiler_need(c, txf_pool_print(c->kept, c->error, "%s", message))};
    return ++t->check_count;
}

static void emit_argument(txf_compiler *c, FILE *out, const txf_ast *node) {
    txf_emit_operand(c, out, node, 1);
}

// An int that must lie in a range that includes 0.
static void emit_bounded(txf_compiler *c, FILE *out, const txf_ast *node, int lo, int hi, const char *what,
                         const char *name) {
    bool is_safe = txf_range_within(node->range, lo, hi);
    if (!is_safe) fputs("txf_bounded(cell, ", out);
    emit_argument(c, out, node);
    if (!is_safe)
        fprintf(out, ", %d, %d, %d)", lo, hi,
                txf_add_check(c, node->line, "%s%s is outside %d to %d", what, name, lo, hi));
}

static void emit_divisor(txf_compiler *c, FILE *out, const txf_ast *node) {
    bool is_safe = node->type != &txf_int || node->range.lo > 0 || node->range.hi < 0;
    if (!is_safe) fputs("txf_divisor(cell, ", out);
    emit_argument(c, out, node);
    if (!is_safe) fprintf(out, ", %d)", txf_add_check(c, node->line, "an int is divided by zero"));
}

// ---- Operators

// The function that gives an operation on ints the same result in every language; NULL if it needs none.
static const char *function_for(const txf_ast *node) {
    char symbol = node->text[0];
    if (node->type != &txf_int || symbol == ',') return NULL;
    if (symbol == '%') return "txf_remainder";
    if (symbol == '/') return node->a->range.lo >= 0 && node->b->range.lo > 0 ? NULL : "txf_quotient";
    if (!node->may_overflow) return NULL;
    return symbol == '+' ? "TXF_ADD" : symbol == '-' ? "TXF_SUBTRACT" : "TXF_MULTIPLY";
}

static int precedence_of(const txf_ast *node) {
    switch (node->kind) {
    case TXF_BINARY: return function_for(node) ? TXF_PREFIX_PRECEDENCE + 1 : txf_precedence_of(node->text);
    case TXF_ASSIGNMENT: return TXF_ASSIGNMENT_PRECEDENCE;
    case TXF_CONDITIONAL: return TXF_CONDITIONAL_PRECEDENCE;
    case TXF_UNARY: return TXF_PREFIX_PRECEDENCE;
    default: return TXF_PREFIX_PRECEDENCE + (node->value >= 0);
    }
}

void txf_emit_operand(txf_compiler *c, FILE *out, const txf_ast *node, int precedence) {
    bool bracketed = precedence_of(node) <= precedence;
    if (bracketed) fputc('(', out);
    txf_emit_expression(c, out, node);
    if (bracketed) fputc(')', out);
}

static void emit_operator(txf_compiler *c, FILE *out, const txf_ast *node) {
    const char *function = function_for(node);
    const txf_ast *first = node->b ? node->a : NULL, *second = node->b ? node->b : node->a;
    if (!function) {
        if (first) txf_emit_operand(c, out, first, precedence_of(node) - 1);
        fprintf(out, !first ? "%s" : node->text[0] == ',' ? "%s " : " %s ", node->text);
        txf_emit_operand(c, out, second, precedence_of(node));
        return;
    }
    fprintf(out, "%s(%s", function, first ? "" : "0");
    if (first) emit_argument(c, out, first);
    fputs(", ", out);
    (strchr("/%", node->text[0]) ? emit_divisor : emit_argument)(c, out, second);
    fputc(')', out);
}

// ---- Calls

static void emit_arguments(txf_compiler *c, FILE *out, const txf_ast *argument) {
    for (; argument; argument = argument->next) {
        if (argument->type == &txf_cell) continue; // every function has the cell first
        fputs(", ", out);
        emit_argument(c, out, argument);
    }
    fputc(')', out);
}

static bool lies_inside(const txf_ast *load) {
    const txf_ast *position = load->a->next;
    for (int axis = 0; axis < 3; axis++, position = position->next)
        if (!txf_range_within(position->range, 0, load->field->cells[axis] - 1)) return false;
    return true;
}

static void emit_load(txf_compiler *c, FILE *out, const txf_ast *node) {
    const txf_field_info *field = node->field;
    bool is_relative = node->built_in->kind == TXF_LOAD;
    fprintf(out,
            is_relative         ? "load(cell, INPUT_%d, "
            : lies_inside(node) ? "load_inside_%d(cell, "
                                : "load_at_%d(cell, ",
            node->input);
    emit_bounded(c, out, node->a, 0, field->channels - 1, "the channel of a load from ", field->name);
    for (const txf_ast *offset = node->a->next; is_relative && offset; offset = offset->next) {
        fputs(", ", out);
        emit_bounded(c, out, offset, -field->ghost, field->ghost,
                     "a load reaches beyond the ghost cells: its offset in ", field->name);
    }
    emit_arguments(c, out, is_relative ? NULL : node->a->next);
}

static void emit_built_in(txf_compiler *c, FILE *out, const txf_ast *node) {
    const txf_built_in *f = node->built_in;
    const txf_ast *rest = node->a->next;
    if (f->kind == TXF_STORE) {
        fputs("store(cell, ", out);
        emit_bounded(c, out, node->a, 0, c->environment->channels - 1, "the channel of a store", "");
    } else {
        fprintf(out, "%s%s(%s", f->emitted, node->type == &txf_int ? "_int" : "",
                f->kind == TXF_RANDOM ? "cell, " : "");
        emit_argument(c, out, node->a);
    }
    if (strcmp(f->name, "mod") == 0) {
        fputs(", ", out);
        emit_divisor(c, out, rest);
        rest = NULL;
    }
    emit_arguments(c, out, rest);
}

// ---- Any expression

static void emit_literal(FILE *out, const txf_ast *node) {
    bool is_float = node->type == &txf_float;
    fprintf(out, "%s%s", is_float && fabs(node->value) < 0x1p-126 ? "0.0" : node->text, is_float ? "f" : "");
}

static void emit_conditional(txf_compiler *c, FILE *out, const txf_ast *node) {
    if (node->type->members) {
        fprintf(out, "TXF_SELECT(%stake", node->type->emitted);
        for (int i = 0; i < 3; i++) {
            fputs(", ", out);
            emit_argument(c, out, (const txf_ast *[]){node->a, node->b, node->c}[i]);
        }
        fputc(')', out);
        return;
    }
    txf_emit_operand(c, out, node->a, TXF_CONDITIONAL_PRECEDENCE);
    fputs(" ? ", out);
    txf_emit_operand(c, out, node->b, TXF_CONDITIONAL_PRECEDENCE);
    fputs(" : ", out);
    txf_emit_operand(c, out, node->c, TXF_ASSIGNMENT_PRECEDENCE);
}

void txf_emit_expression(txf_compiler *c, FILE *out, const txf_ast *node) {
    const txf_identifier *i = node->identifier;
    switch (node->kind) {
    case TXF_LITERAL: emit_literal(out, node); break;
    case TXF_NAME:
        fprintf(out, i->kind == TXF_CONSTANT ? "%s(cell)" : "%s", i->type == &txf_cell ? "cell" : i->emitted);
        break;
    case TXF_MEMBER:
        txf_emit_operand(c, out, node->a, TXF_PREFIX_PRECEDENCE);
        fprintf(out, ".%s", i->emitted);
        break;
    case TXF_INDEX:
        txf_emit_expression(c, out, node->a);
        fputc('[', out);
        emit_bounded(c, out, node->b, 0, node->a->length - 1, "the index of the array ",
                     node->a->identifier->name);
        fputc(']', out);
        break;
    case TXF_CALL:
        fprintf(out, "%s(cell", i->emitted);
        emit_arguments(c, out, node->a);
        break;
    case TXF_BUILT_IN: (node->field ? emit_load : emit_built_in)(c, out, node); break;
    case TXF_CONVERSION:
        fputs(node->type == &txf_float ? "FLOAT(" : node->a->type == &txf_bool ? "INT(" : "txf_int(", out);
        emit_argument(c, out, node->a);
        fputc(')', out);
        break;
    case TXF_CONDITIONAL: emit_conditional(c, out, node); break;
    case TXF_ASSIGNMENT:
        txf_emit_expression(c, out, node->a);
        fputs(" = ", out);
        emit_argument(c, out, node->b);
        break;
    default: emit_operator(c, out, node);
    }
}
