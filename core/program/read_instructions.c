#include "core/program/read_instructions.h"

#include <string.h>

#include "core/base/spelling.h"

txf_node *txf_read_names(txf_reader *r, txf_node *map, int max) {
    if (map && map->kind != TXF_MAP)
        txf_node_fail(map, r->error, "expected names with values, as in {name: ...}");
    if (map && txf_node_count(map) > max) txf_node_fail(map, r->error, "the limit is %d entries", max);
    return map && !r->error->status ? map->first : NULL;
}

int txf_read_parameter(txf_reader *r, txf_program *program, const txf_node *node, const char *name) {
    int number = txf_word_index(name, program->parameter_names);
    if (number == 0) txf_node_fail(node, r->error, "p.step counts the steps; choose another name");
    if (txf_word_index(name, TXF_WORDS("x", "y", "z", "nx", "ny", "nz", "pi", "true", "false")) >= 0)
        txf_node_fail(node, r->error, "expressions have a value %s of their own; choose another name", name);
    if (number < 0 && program->parameter_count == TXF_MAX_PARAMETERS)
        txf_node_fail(node, r->error, "a program has at most %d parameters", TXF_MAX_PARAMETERS - 1);
    if (number >= 0 || r->error->status) return txf_max(number, 0);
    program->parameter_nodes[program->parameter_count] = node;
    program->parameter_names[program->parameter_count] = name;
    return program->parameter_count++;
}

const char *txf_read_short_path(txf_reader *r, txf_node *node) {
    const char *name = txf_read_text(r, node);
    txf_read_path(r, node);
    return name[0] == '/' || strcmp(r->folder, ".") == 0
               ? name
               : txf_pool_print(r->pool, r->error, "%s", txf_path_join(r->folder, name).text);
}

static const txf_node *scalar(txf_reader *r, const txf_node *node) {
    if (node) txf_read_text(r, node);
    return node;
}

static void read_kernel(txf_reader *r, txf_node *map, txf_instruction *i) {
    txf_read_map(r, map, TXF_WORDS("file", "writes", "reads"));
    i->path = txf_read_short_path(r, txf_read_required(r, map, "file"));
    i->field = scalar(r, txf_read_required(r, map, "writes"));
    i->reads = txf_read_names(r, txf_node_find(map, "reads"), TXF_MAX_INPUTS);
    for (const txf_node *alias = i->reads; alias; alias = alias->next) scalar(r, alias);
}

static void read_loop(txf_reader *r, txf_program *program, txf_node *map, txf_instruction *i) {
    i->kind = TXF_REPEAT;
    txf_read_map(r, map, TXF_WORDS("repeat", "counter", "until", "kernels"));
    i->value = scalar(r, txf_node_find(map, "repeat"));
    if (!i->value)
        txf_node_fail(map, r->error,
                      "a loop needs `repeat`: its number of turns, or the most if it has `until`");
    i->until = scalar(r, txf_node_find(map, "until"));
    const txf_node *counter = txf_node_find(map, "counter");
    if (counter) i->parameter = txf_read_parameter(r, program, counter, txf_read_text(r, counter));
    i->body = txf_read_instructions(r, program, txf_read_required(r, map, "kernels"));
}

static void read_assignment(txf_reader *r, txf_program *program, txf_node *map, txf_instruction *i) {
    const char *const *totals = TXF_WORDS("sum", "least", "greatest");
    txf_read_map(r, map, TXF_WORDS("set", "to", "sum", "least", "greatest", "channel"));
    const txf_node *name = txf_read_required(r, map, "set"), *channel = txf_node_find(map, "channel");
    i->parameter = txf_read_parameter(r, program, name, txf_read_text(r, name));
    i->value = scalar(r, txf_node_find(map, "to"));
    i->kind = i->value ? TXF_SET_TO_VALUE : TXF_SET_TO_TOTAL;
    for (txf_total total = 0; totals[total]; total++)
        if (txf_node_find(map, totals[total])) {
            i->field = scalar(r, txf_node_find(map, totals[total]));
            i->total = total;
        }
    if (channel) i->channel = txf_read_integer(r, channel, 0, TXF_MAX_CHANNELS - 1);
    if (txf_node_count(map) != 2 + (channel && i->field) || (!i->field && !i->value))
        txf_node_fail(map, r->error,
                      "give either `to`, or one of `sum`, `least` and `greatest` and perhaps its `channel`");
}

txf_instruction *txf_read_instructions(txf_reader *r, txf_program *program, txf_node *list) {
    enum { MAX_INSTRUCTIONS = TXF_MAX_USER_KERNELS - TXF_MAX_FIELDS };
    txf_instruction head = {0}, *last = &head;
    for (txf_node *entry = txf_read_list(r, list); entry && last && !r->error->status; entry = entry->next) {
        if (++program->instruction_count > MAX_INSTRUCTIONS)
            txf_node_fail(entry, r->error, "a program's lists of kernels have at most %d entries",
                          MAX_INSTRUCTIONS);
        for (const txf_node *key = entry->kind == TXF_MAP ? entry->first : NULL; key; key = key->next)
            if (strpbrk(key->key, "()"))
                txf_node_fail(key, r->error, "within { } or [ ], put an expression with commas in quotes");
        txf_read_map(r, entry,
                     TXF_WORDS("file", "writes", "reads", "repeat", "counter", "until", "kernels", "set",
                               "to", "sum", "least", "greatest", "channel"));
        last = last->next = txf_pool_allocate(r->pool, 1, sizeof *last, r->error);
        if (!last || r->error->status) break;
        if (txf_node_find(entry, "kernels") || txf_node_find(entry, "repeat"))
            read_loop(r, program, entry, last);
        else if (txf_node_find(entry, "set") || txf_node_find(entry, "to"))
            read_assignment(r, program, entry, last);
        else
            read_kernel(r, entry, last);
    }
    if (!head.next)
        txf_node_fail(list, r->error, "expected at least one, as in [{file: heat.h, writes: heat}]");
    return head.next;
}
