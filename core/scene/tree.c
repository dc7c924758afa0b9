// Finding, changing and blaming the nodes of a tree. yaml.c reads and writes it.
#include "core/scene/tree.h"

#include <stdarg.h>
#include <stdlib.h>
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
    *node = (txf_node){.kind = kind,
                       .key = key,
                       .text = text,
                       .file = parent->file,
                       .line = parent->line,
                       .parent = parent,
                       .next = node->next};
    return node;
}

static void blame_on(txf_node *node, const char *file, int line) {
    node->file = file;
    node->line = line;
    for (txf_node *child = node->first; child; child = child->next) blame_on(child, file, line);
}

// Gives `node` the value of another tree's root.
static void graft(txf_node *node, const txf_node *value) {
    txf_node place = *node;
    *node = *value;
    node->key = place.key;
    node->parent = place.parent;
    node->next = place.next;
    for (txf_node *child = node->first; child; child = child->next) child->parent = node;
}

txf_node *txf_node_put(txf_pool *pool, txf_node *parent, const char *key, txf_error *error,
                       const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    txf_node *value = parent ? txf_tree_parse(pool, parent->file, text, strlen(text), error) : NULL;
    txf_node *node = value ? txf_node_add(pool, parent, key, TXF_SCALAR, "", error) : NULL;
    if (!node) return NULL;
    graft(node, value);
    blame_on(node, parent->file, parent->line);
    return node;
}

txf_node *txf_node_append(txf_pool *pool, txf_node *list, const txf_node *root, txf_error *error) {
    txf_node *node = txf_node_add(pool, list, NULL, TXF_SCALAR, "", error);
    if (node) graft(node, root);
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

static const char *name_of(const txf_node *entry) {
    const txf_node *name = txf_node_find(entry, "name");
    return name && name->kind == TXF_SCALAR ? name->text : NULL;
}

static txf_node *find_entry(const txf_node *list, const char *step, const char *origin, txf_error *error) {
    enum { SUGGESTIONS = 16 };
    const char *names[SUGGESTIONS + 1] = {0};
    int count = 0;
    for (txf_node *entry = list->first; entry; entry = entry->next) {
        const char *name = name_of(entry);
        if (name && strcmp(name, step) == 0) return entry;
        if (name && count < SUGGESTIONS) names[count++] = name;
    }
    char *end;
    long index = strtol(step, &end, 10);
    for (txf_node *entry = list->first; entry && !*end; entry = entry->next)
        if (index-- == 0) return entry;
    txf_error_set(error, TXF_BAD_INPUT, "%s: the list of %d has no entry with the name or index '%s'%s%s",
                  origin, txf_node_count(list), step, count ? "; " : "",
                  count ? txf_word_advice(step, names).text : "");
    return NULL;
}

bool txf_tree_set(txf_pool *pool, txf_node *root, const char *assignment, txf_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return txf_fail(error, TXF_BAD_INPUT, "--set %s: write KEY=VALUE, as in wind.speed=5", assignment);
    char *origin = txf_pool_print(pool, error, "--set %s", assignment);
    char *path = txf_pool_print(pool, error, "%.*s", (int)(equals - assignment), assignment);
    txf_node *value =
        origin && path ? txf_tree_parse(pool, origin, equals + 1, strlen(equals + 1), error) : NULL;
    if (!value) return false;

    txf_node *node = root;
    for (char *rest, *step = strtok_r(path, ".[] ", &rest); node && step;
         step = strtok_r(NULL, ".[] ", &rest)) {
        if (node->kind == TXF_SCALAR) node->kind = TXF_MAP; // as when "none" gives way to settings
        txf_node *child =
            node->kind == TXF_LIST ? find_entry(node, step, origin, error) : txf_node_find(node, step);
        if (!child && node->kind == TXF_MAP) {
            child = txf_node_add(pool, node, step, TXF_MAP, NULL, error);
            if (child) blame_on(child, origin, 0);
        }
        node = child;
    }
    if (!node) return false;
    graft(node, value);
    blame_on(node, origin, 0);
    return true;
}

// Returns whether it printed anything.
static bool print_path(FILE *out, const txf_node *node) {
    const txf_node *parent = node->parent;
    if (!parent) return false;
    bool begun = print_path(out, parent);
    const char *name = node->key ? node->key : name_of(node);
    if (name) {
        fprintf(out, "%s%s", begun ? "." : ": ", name);
        return true;
    }
    if (!begun) return false; // a table's row is known by its line
    int index = 0;
    for (const txf_node *sibling = parent->first; sibling && sibling != node; sibling = sibling->next)
        index++;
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
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return txf_fail(error, TXF_BAD_INPUT, "%s: %s", txf_node_place(node).text, message);
}
