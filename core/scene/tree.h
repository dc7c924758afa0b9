// A YAML document as a tree whose nodes remember where they were written.
#pragma once

#include <stdio.h>

#include "core/base/pool.h"

typedef enum txf_node_kind { TXF_SCALAR, TXF_LIST, TXF_MAP } txf_node_kind;

typedef struct txf_node txf_node;
struct txf_node {
    txf_node_kind kind;
    const char *key;  // in a map
    const char *text; // of a scalar
    bool quoted;
    const char *file; // or the --set that it came from
    int line;         // 0 if there is none
    txf_node *parent, *first, *last, *next;
};

// Aliases become copies. An empty document is a null scalar.
txf_node *txf_tree_parse(txf_pool *pool, const char *file, const char *text, size_t size, txf_error *error);

// Applies KEY=YAML, where KEY is a path with dots. It reaches a list's entry by its name or its index from 0.
bool txf_tree_set(txf_pool *pool, txf_node *root, const char *assignment, txf_error *error);

// False if a name or path in it is not UTF-8.
bool txf_tree_print(const txf_node *root, FILE *file);
bool txf_tree_write(const txf_node *root, const char *path, txf_error *error);

// A scalar that is empty, ~ or null, without quotes.
bool txf_node_is_null(const txf_node *node);

// A map's value. NULL if `map` is NULL or no map, or the value is missing or null.
txf_node *txf_node_find(const txf_node *map, const char *key);

int txf_node_count(const txf_node *node);

// A new node in a list (with a NULL key) or a map, in place of any with that key. It has its parent's file
// and line.
txf_node *txf_node_add(txf_pool *pool, txf_node *parent, const char *key, txf_node_kind kind,
                       const char *text, txf_error *error);

// The same for a node, with its children, given as YAML.
txf_node *txf_node_put(txf_pool *pool, txf_node *parent, const char *key, txf_error *error,
                       const char *format, ...) TXF_PRINTF(5, 6);

// Appends the root of another tree in the same pool to a list.
txf_node *txf_node_append(txf_pool *pool, txf_node *list, const txf_node *root, txf_error *error);

void txf_node_remove(txf_node *map, const char *key);

typedef struct txf_place {
    char text[1024];
} txf_place;

// "city.yaml:12: sources.release.rate", to start a message with.
txf_place txf_node_place(const txf_node *node);

// Fails with TXF_BAD_INPUT, and the node's place before the message. Always false.
bool txf_node_fail(const txf_node *node, txf_error *error, const char *format, ...) TXF_PRINTF(3, 4);
