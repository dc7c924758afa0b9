#include "core/language/effects.h"

// Sets of variables, a bit for each that can be in scope, and one for the output.
enum { OUTPUT = TXF_MAX_NAMES + 1, WORDS = OUTPUT / 64 + 1 };

typedef struct effects {
    uint64_t reads[WORDS], writes[WORDS];
} effects;

static void add(uint64_t *set, int number) { set[number / 64] |= (uint64_t)1 << number % 64; }
static bool has(const uint64_t *set, int number) { return set[number / 64] >> number % 64 & 1; }

static void visit(txf_compiler *c, txf_identifier *function, int line);
static void find_effects(txf_compiler *c, txf_identifier *function, const txf_ast *node, effects *all);

static void refuse_order(txf_compiler *c, int line) {
    txf_refuse(c, line,
               "this changes a variable and uses it elsewhere, or stores twice, in an order that compilers "
               "choose differently; split it into two statements");
}

// Adds the effects of an operand to those of the others.
static void join(txf_compiler *c, txf_identifier *function, const txf_ast *operand, bool in_order,
                 effects *all) {
    effects part = {0};
    find_effects(c, function, operand, &part);
    for (int i = 0; i < WORDS; i++) {
        if (!in_order &&
            ((all->writes[i] & (part.reads[i] | part.writes[i])) || (part.writes[i] & all->reads[i])))
            refuse_order(c, operand->line);
        all->reads[i] |= part.reads[i];
        all->writes[i] |= part.writes[i];
    }
}

static void of_assignment(txf_compiler *c, txf_identifier *function, const txf_ast *node, effects *all) {
    find_effects(c, function, node->b, all);
    const txf_ast *target = node->a;
    for (; target->kind != TXF_NAME; target = target->a)
        if (target->kind == TXF_INDEX) join(c, function, target->b, false, all);
    if (target == node->a && has(all->writes, target->identifier->number)) refuse_order(c, node->line);
    add(all->writes, target->identifier->number);
}

// `all` starts empty.
static void find_effects(txf_compiler *c, txf_identifier *function, const txf_ast *node, effects *all) {
    if (node->kind == TXF_ASSIGNMENT) {
        of_assignment(c, function, node, all);
        return;
    }
    bool in_order =
        node->kind >= TXF_CONDITIONAL || (node->kind == TXF_BINARY && txf_is_among(node->text, "&& || ,"));
    TXF_EACH_CHILD(child, node) join(c, function, child, in_order, all);
    txf_identifier *used = node->kind == TXF_NAME || node->kind == TXF_CALL ? node->identifier : NULL;
    if (used && used->kind == TXF_VARIABLE) add(all->reads, used->number);
    if (used && used->kind != TXF_VARIABLE) {
        visit(c, used, node->line);
        function->size += used->size;
    }
    if ((used && used->stores) || (node->kind == TXF_BUILT_IN && node->type == &txf_void))
        add(all->writes, OUTPUT);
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
    effects all = {0};
    find_effects(c, function, function->value, &all);
    function->stores = has(all.writes, OUTPUT);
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
