// Typed reads from the tree of a case or a program.
//
// The first error ends the reading: later reads accept NULL nodes, do nothing and return zeros. So a section
// is read straight through, and the error is looked at once.
#pragma once

#include "core/base/file.h"
#include "core/base/units.h"
#include "core/config/edit.h"

typedef struct txf_reader {
    txf_pool *pool;
    txf_error *error;
    const char *folder; // that paths start from
    txf_inputs *inputs; // takes each path that is read
} txf_reader;

typedef enum txf_sign { TXF_ANY_SIGN, TXF_NOT_NEGATIVE, TXF_POSITIVE } txf_sign;

#define TXF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// ---- Finding nodes

txf_node *txf_read_required(txf_reader *r, txf_node *map, const char *key);

// The value, or else the default, given as YAML, which is written into the tree.
txf_node *txf_read_optional(txf_reader *r, txf_node *map, const char *key, const char *fallback);

// Returns the node if it is a map with no other keys than these, and none that lacks its value.
txf_node *txf_read_map(txf_reader *r, txf_node *node, const char *const *keys);

// The same for a key's value, which defaults to an empty map.
txf_node *txf_read_section(txf_reader *r, txf_node *map, const char *key, const char *const *keys);

// The first entry of a list.
txf_node *txf_read_list(txf_reader *r, txf_node *node);

// Zeroed memory for the entries of a list, which may have at most `max`. NULL if it has none.
void *txf_read_allocate_list(txf_reader *r, txf_node *list, size_t size, int max);

bool txf_node_is(const txf_node *node, const char *word);

// ---- Values

const char *txf_read_text(txf_reader *r, const txf_node *node);
int txf_read_word(txf_reader *r, const txf_node *node, const char *const *words);
double txf_read_quantity(txf_reader *r, const txf_node *node, txf_dimension dimension, txf_sign sign);
int txf_read_integer(txf_reader *r, const txf_node *node, int min, int max);

// The quantity under a key. It is required if `fallback` is NULL.
double txf_read_number(txf_reader *r, txf_node *map, const char *key, const char *fallback,
                       txf_dimension dimension, txf_sign sign);

// A list of exactly that length: its first entry.
txf_node *txf_read_tuple(txf_reader *r, txf_node *node, int count);
void txf_read_quantities(txf_reader *r, txf_node *node, int count, txf_dimension dimension, txf_sign sign,
                         double *values);

// A file that exists. The node is changed to its absolute path, so that the tree can be saved anywhere.
const char *txf_read_path(txf_reader *r, txf_node *node);

// Reports an error from a lower layer, with the node's file and line before it.
void txf_read_wrap_error(txf_reader *r, const txf_node *node, const txf_error *cause);

// ---- The entries of a list that have names (names.c)

// By default the stem and the entry's number.
const char *txf_read_name(txf_reader *r, txf_node *entry, const char *stem, int index);

// --set and the output tables refer to a list's entries by name, so names must be unique.
void txf_read_check_names(txf_reader *r, const txf_node *list);
