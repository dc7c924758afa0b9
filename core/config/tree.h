// A YAML document as a tree whose nodes remember where they were written.
#pragma once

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

// A scalar that is empty, ~ or null, without quotes.
bool txf_node_is_null(const txf_node *node);

// A map's value. NULL if `map` is NULL or no map, or the value is missing or null.
txf_node *txf_node_find(const txf_node *map, const char *key);

int txf_node_count(const txf_node *node);

// The `name` of a list's entry, or NULL.
const char *txf_node_name(const txf_node *entry);

// Adds a node to a list (with a NULL key) or a map, replacing any with that key. It inherits file and line.
txf_node *txf_node_add(txf_pool *pool, txf_node *parent, const char *key, txf_node_kind kind,
                       const char *text, txf_error *error);

void txf_node_remove(txf_node *map, const char *key);

typedef struct txf_place {
    char text[1024];
} txf_place;

// "city.yaml:12: sources.release.rate", to start a message with.
txf_place txf_node_place(const txf_node *node);

// Fails with TXF_BAD_INPUT, and the node's place before the message. Always false.
bool txf_node_fail(const txf_node *node, txf_error *error, const char *format, ...) TXF_PRINTF(3, 4);

// The same for a line of a file that has no node.
#define txf_line_fail(path, n, ...) txf_node_fail(&(txf_node){.file = (path), .line = (int)(n)}, __VA_ARGS__)
