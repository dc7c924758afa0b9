#include "core/language/effects.h"

// Sets of variables, a bit for each. The last bit stands for the output.
typedef struct effects {
    uint64_t reads, writes;
} effects;

static const uint64_t OUTPUT = (uint64_t)1 << 63;

static uint64_t bit_of(const txf_identifier *variable) { return (uint64_t)1 << variable->number % 63; }

static void visit(txf_compiler *c, txf_identifier *function, int line);
static effects effects_of(txf_compiler *c, txf_identifier *function, const txf_ast *node);

static effects joined(txf_compiler *c, effects a, effects b, bool in_order, int line) {
    if (!in_order && ((a.writes & (b.reads | b.writes)) || (b.writes & a.reads)))
        txf_refuse(
            c, line,
            "this changes a variable and uses it elsewhere, or stores twice, in an order that compilers "
            "choose differently; split it into two statements");
    return (effects){a.reads | b.reads, a.writes | b.writes};
}

static effects of_assignment(txf_compiler *c, txf_identifier *function, const txf_ast *node) {
    effects all = effects_of(c, function, node->b);
    const txf_ast *target = node->a;
    for (; target->kind != TXF_NAME; target = target->a)
        if (target->kind == TXF_INDEX)
            all = joined(c, all, effects_of(c, function, target->b), false, node->line);
    uint64_t bit = bit_of(target->identifier);
    if (target == node->a) joined(c, (effects){0, all.writes}, (effects){0, bit}, false, node->line);
    return (effects){all.reads, all.writes | bit};
}

static effects effects_of(txf_compiler *c, txf_identifier *function, const txf_ast *node) {
    if (node->kind == TXF_ASSIGNMENT) return of_assignment(c, function, node);
    bool in_order =
        node->kind >= TXF_CONDITIONAL || (node->kind == TXF_BINARY && txf_is_among(node->text, "&& || ,"));
    effects all = {0};
    TXF_EACH_CHILD(child, node) all = joined(c, all, effects_of(c, function, child), in_order, node->line);
    txf_identifier *used = node->kind == TXF_NAME || node->kind == TXF_CALL ? node->identifier : NULL;
    if (used && used->kind == TXF_VARIABLE) all.reads |= bit_of(used);
    if (used && used->kind != TXF_VARIABLE) {
        visit(c, used, node->line);
        function->size += used->size;
    }
    if ((used && used->stores) || (node->kind == TXF_BUILT_IN && node->type == &txf_void))
        all.writes |= OUTPUT;
    return all;
}

static void visit(txf_compiler *c, txf_identifier *function, int line) {
    enum { MAX_SIZE = 500000, MAX_CALL_DEPTH = 32 }; // the back ends inline every call
    if (function->visit == TXF_VISITED) return;
    if (function->visit == TXF_VISITING)
        txf_refuse(c, line, "%s calls itself, and GLSL has no recursion", function->name);
    if (!function->value) txf_refuse(c, line, "%s has no body", function->name);
    if (++c->depth > MAX_CALL_DEPTH)
        txf_refuse(c, line, "calls are nested more than %d deep", MAX_CALL_DEPTH);
    function->visit = TXF_VISITING;
    function->size = function->value->size;
    function->stores = effects_of(c, function, function->value).writes & OUTPUT;
    function->visit = TXF_VISITED;
    c->depth--;
    if (function->size > MAX_SIZE)
        txf_refuse(c, function->line, "with all that it calls, %s is too long for a driver's compiler",
                   function->name);
    c->functions = txf_compiler_need(
        c, txf_pool_grow(&c->pool, c->functions, c->function_count, sizeof(void *), c->error));
    c->functions[c->function_count++] = function;
}

void txf_check_effects(txf_compiler *c, txf_identifier *kernel) { visit(c, kernel, kernel->line); }
