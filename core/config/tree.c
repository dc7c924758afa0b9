#include "core/config/tree.h"

#include <string.h>

#include "core/base/spelling.h"

bool txf_node_is_null(const txf_node *node) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    return node->kind == TXF_SCALAR && !node->quoted && txf_word_index(node->text, nulls) >= 0;
}

txf_node *txf_node_find(const txf_node *map, const char *key) {
    for (txf_node *child = map && map->kind == TXF_MAP ? map->first : NULL; child; child = child->next)
        if (strcmp(child->key, key) == 0) return txf_node_is_null(child) ? NULL : child;
    return NULL;
}

int txf_node_count(const txf_node *node) {
    int count = 0;
    for (const txf_node *child = node->first; child; child = child->next) count++;
    return count;
}

txf_node *txf_node_add(txf_pool *pool, txf_node *parent, const char *key, txf_node_kind kind,
                       const char *text, txf_error *error) {
    if (!parent) return NULL;
    txf_node *node = key ? parent->first : NULL;
    while (node && strcmp(node->key, key) != 0) node = node->next;
    if (!node) {
        node = txf_pool_allocate(pool, 1, sizeof *node, error);
        if (!node) return NULL;
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    *node = (txf_node){kind, key, text, false, parent->file, parent->line, parent, .next = node->next};
    return node;
}

void txf_node_remove(txf_node *map, const char *key) {
    map->last = NULL;
    for (txf_node **link = &map->first; *link;) {
        if (strcmp((*link)->key, key) == 0) {
            *link = (*link)->next;
        } else {
            map->last = *link;
            link = &(*link)->next;
        }
    }
}

const char *txf_node_name(const txf_node *entry) {
    const txf_node *name = txf_node_find(entry, "name");
    return name && name->kind == TXF_SCALAR ? name->text : NULL;
}

// Returns whether it printed anything.
static bool print_path(FILE *out, const txf_node *node) {
    const txf_node *parent = node->parent;
    if (!parent) return false;
    bool begun = print_path(out, parent);
    const char *name = node->key ? node->key : txf_node_name(node);
    if (name) {
        fprintf(out, "%s%s", begun ? "." : ": ", name);
        return true;
    }
    if (!begun) return false; // a table's row is known by its line
    int index = 0;
    for (const txf_node *n = parent->first; n && n != node; n = n->next) index++;
    fprintf(out, "[%d]", index);
    return true;
}

txf_place txf_node_place(const txf_node *node) {
    txf_place place = {{0}};
    FILE *out = fmemopen(place.text, sizeof place.text - 1, "w");
    if (!out) return place;
    fputs(node->file, out);
    if (node->line) fprintf(out, ":%d", node->line);
    print_path(out, node);
    fclose(out);
    return place;
}

bool txf_node_fail(const txf_node *node, txf_error *error, const char *format, ...) {
    if (error->status != TXF_OK) return false; // and the node may be NULL
    char message[2048];
    TXF_FORMAT(message, sizeof message, format);
    return txf_fail(error, TXF_BAD_INPUT, "%s: %s", txf_node_place(node).text, message);
}
