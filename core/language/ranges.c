#include "core/language/ranges.h"

#include <math.h>
#include <string.h>

#include "core/kernels/user/limits.h"
#include "core/language/built_ins.h"

static const txf_range ANY = {INT32_MIN, INT32_MAX};

static txf_range hull(txf_range a, txf_range b) { return (txf_range){fmin(a.lo, b.lo), fmax(a.hi, b.hi)}; }
static txf_range lesser(txf_range a, txf_range b) { return (txf_range){fmin(a.lo, b.lo), fmin(a.hi, b.hi)}; }
static txf_range greater(txf_range a, txf_range b) { return (txf_range){fmax(a.lo, b.lo), fmax(a.hi, b.hi)}; }
static txf_range negated(txf_range a) { return (txf_range){-a.hi, -a.lo}; }
static double largest(txf_range a) { return fmax(-a.lo, a.hi); }

static txf_range scaled(txf_range a, double factor) {
    return factor < 0 ? (txf_range){a.hi * factor, a.lo * factor} : (txf_range){a.lo * factor, a.hi * factor};
}

// ---- Expressions

// A division by zero fails its check, and goes on as a division by one.
static txf_range of_operator(char symbol, txf_range a, txf_range b) {
    switch (symbol) {
    case '+': return (txf_range){a.lo + b.lo, a.hi + b.hi};
    case '-': return (txf_range){a.lo - b.hi, a.hi - b.lo};
    case '*': return hull(scaled(a, b.lo), scaled(a, b.hi));
    case '/':
        if (b.lo <= 0) return hull(a, negated(a));
        return (txf_range){trunc(fmin(a.lo / b.lo, a.lo / b.hi)), trunc(fmax(a.hi / b.lo, a.hi / b.hi))};
    case '%': return (txf_range){a.lo < 0 ? -largest(b) : 0, fmax(largest(b) - 1, 0)};
    default: return b;
    }
}

static txf_range of_built_in(const txf_ast *node) {
    const char *name = node->built_in->name;
    txf_range a = node->a->range;
    if (strcmp(name, "abs") == 0) return (txf_range){0, largest(a)};
    const txf_ast *second = node->a->next;
    txf_range b = second->range;
    if (strcmp(name, "min") == 0) return lesser(a, b);
    if (strcmp(name, "max") == 0) return greater(a, b);
    if (strcmp(name, "clamp") == 0) return lesser(greater(a, b), second->next->range);
    return (txf_range){fmin(b.lo + 1, 0), fmax(b.hi - 1, 0)}; // mod
}

// From those of its children.
static txf_range range_of(const txf_compiler *c, const txf_ast *node) {
    const txf_identifier *i = node->identifier;
    switch (node->kind) {
    case TXF_LITERAL: return (txf_range){node->value, node->value};
    case TXF_NAME:
        if (i->kind == TXF_CONSTANT && i->value->kind == TXF_LITERAL) return range_of(c, i->value);
        return i->has_range ? i->range : ANY;
    case TXF_MEMBER:
        return node->a->type == &txf_cell ? (txf_range){0, c->environment->cells[i->number] - 1} : ANY;
    case TXF_BUILT_IN: return of_built_in(node);
    case TXF_CONVERSION: return node->a->type == &txf_bool ? (txf_range){0, 1} : ANY;
    case TXF_UNARY: return negated(node->a->range);
    case TXF_BINARY: return of_operator(node->text[0], node->a->range, node->b->range);
    case TXF_CONDITIONAL: return hull(node->b->range, node->c->range);
    case TXF_ASSIGNMENT: return node->b->range;
    default: return ANY;
    }
}

// A variable that is never assigned has the range of its initial value, or of all its arguments.
static void give(txf_identifier *variable, txf_range range) {
    variable->range = variable->has_range ? hull(variable->range, range) : range;
    variable->has_range = !variable->assignments && !variable->length;
}

// ---- Loops

static void find(txf_compiler *c, txf_ast *node);

static bool is_name_of(const txf_ast *node, const txf_identifier *variable) {
    return node->kind == TXF_NAME && node->identifier == variable;
}

// The first part of a loop's condition, if several must hold.
static const txf_ast *test_of(const txf_ast *loop) {
    const txf_ast *test = loop->b;
    while (test->kind == TXF_BINARY && test->text[0] == '&') test = test->a;
    return test;
}

// The counter of `for (int i = a; i < b; i += c)` and its kin, if nothing else changes it; or NULL.
static txf_identifier *counter_of(const txf_ast *loop) {
    const txf_ast *test = test_of(loop), *step = loop->c;
    txf_identifier *i =
        loop->a && loop->a->kind == TXF_DECLARATION && loop->a->a ? loop->a->identifier : NULL;
    bool counts = i && i->type == &txf_int && i->assignments == 1 && test->kind == TXF_BINARY &&
                  txf_is_among(test->text, "< <= > >=") && is_name_of(test->a, i) && step &&
                  step->kind == TXF_ASSIGNMENT && is_name_of(step->a, i) && step->b->kind == TXF_BINARY &&
                  txf_is_among(step->b->text, "+ -") && is_name_of(step->b->a, i);
    return counts ? i : NULL;
}

// Gives the counter its range in the body. A loop that counts down is seen in a mirror.
static void bound_counter(txf_compiler *c, txf_ast *loop, txf_identifier *counter) {
    const txf_ast *test = test_of(loop);
    txf_ast *step = loop->c->b;
    find(c, step->b);
    double way = test->text[0] == '<' ? 1 : -1, first = scaled(counter->value->range, way).lo,
           last = scaled(test->b->range, way).hi - !test->text[1];
    txf_range stride = scaled(step->b->range, step->text[0] == '+' ? way : -way);
    if (stride.lo < 1 || last + stride.hi > INT32_MAX) return;
    counter->range = scaled((txf_range){first, fmax(first, last)}, way);
    counter->has_range = true;
    loop->trips = fmax(floor((last - first) / stride.lo) + 1, 0);
}

static void find_in_loop(txf_compiler *c, txf_ast *loop) {
    for (txf_ast *start = loop->a; start; start = start->next) find(c, start);
    find(c, loop->b);
    loop->trips = INFINITY;
    txf_identifier *counter = counter_of(loop);
    if (counter) bound_counter(c, loop, counter);
    find(c, loop->d);
    if (loop->c) find(c, loop->c);
}

static void find(txf_compiler *c, txf_ast *node) {
    if (node->kind == TXF_FOR || node->kind == TXF_DO) {
        find_in_loop(c, node);
        return;
    }
    TXF_EACH_CHILD(child, node) find(c, child);
    node->range = node->type == &txf_int ? range_of(c, node) : ANY;
    node->may_overflow = !txf_range_within(node->range, ANY.lo, ANY.hi);
    if (node->may_overflow) node->range = ANY;
    if (node->kind == TXF_DECLARATION) give(node->identifier, node->a ? node->a->range : ANY);
    txf_identifier *parameter = node->kind == TXF_CALL ? node->identifier->parameters : NULL;
    for (const txf_ast *argument = node->a; parameter && argument;
         parameter = parameter->next, argument = argument->next)
        give(parameter, argument->range);
}

// What a piece of code holds.
typedef struct loops {
    double turns; // of the loops whose trips are known
    bool any, continues;
} loops;

// Those of the loops that set long arrays.
static double turns_to_set(const txf_identifier *variable) {
    double size = (double)variable->type->size * txf_max(variable->length, 1);
    return size > TXF_MAX_SHORT_ARRAY ? size : 0;
}

static double turns_to_copy(const txf_identifier *function) {
    double turns = 0;
    for (const txf_identifier *p = function->parameters; p; p = p->next)
        if (p->assignments) turns += turns_to_set(p);
    return turns;
}

// Makes every loop within count its own trips, since a `break` or a branch may spare most of them. Returns
// the turns that lie outside those loops.
static double open_loops(txf_ast *node) {
    double turns = node->kind == TXF_DECLARATION ? turns_to_set(node->identifier) : 0;
    TXF_EACH_CHILD(child, node) turns += open_loops(child);
    if (node->kind == TXF_CALL)
        turns += turns_to_copy(node->identifier) + open_loops(node->identifier->value);
    if (node->kind != TXF_FOR && node->kind != TXF_DO) return turns;
    node->charge = fmin(turns + 1, MAX_TURNS + 1.0);
    return 0;
}

// A loop of unknown or too many trips is open: its turns are counted at run time.
static loops loops_in(txf_compiler *c, txf_ast *node) {
    loops all = {.continues = node->kind == TXF_JUMP && node->text[0] == 'c'};
    TXF_EACH_CHILD(child, node) {
        loops part = loops_in(c, child);
        all = (loops){all.turns + part.turns, all.any || part.any, all.continues || part.continues};
    }
    if (node->kind == TXF_DECLARATION) all.turns += turns_to_set(node->identifier);
    if (node->kind == TXF_CALL)
        return (loops){all.turns + node->identifier->turns, all.any || node->identifier->has_loops,
                       all.continues};
    if (node->kind != TXF_FOR && node->kind != TXF_DO) return all;
    node->is_simple = !all.any && !all.continues;
    double turns = fmax(node->trips, 1) * (all.turns + 1);
    if (turns <= MAX_TURNS) return (loops){turns, .any = true};
    open_loops(node);
    c->has_open_loops = true;
    return (loops){.any = true};
}

void txf_find_ranges(txf_compiler *c) {
    for (int i = c->function_count - 1; i >= 0; i--) find(c, c->functions[i]->value); // callers first
    for (int i = 0; i < c->function_count; i++) {
        loops found = loops_in(c, c->functions[i]->value);
        c->functions[i]->turns = found.turns + turns_to_copy(c->functions[i]);
        c->functions[i]->has_loops = found.any;
    }
}
