// Trees from and to YAML text, through libyaml.
#pragma once

#include "core/config/tree.h"

// Aliases become copies. An empty document is a null scalar.
txf_node *txf_tree_parse(txf_pool *pool, const char *file, const char *text, size_t size, txf_error *error);

// False if a name or path in it is not UTF-8.
bool txf_tree_print(const txf_node *root, FILE *file);
bool txf_tree_write(const txf_node *root, const char *path, txf_error *error);
