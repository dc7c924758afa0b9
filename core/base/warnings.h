// A run's warnings, as lines of text.
#pragma once

#include "core/base/pool.h"

// Start from {0}.
typedef struct txf_warnings {
    char **lines;
    int count;
    struct txf_warning_kind *kinds;
    int kind_count;
} txf_warnings;

// Warnings with the same format are of one kind. After ten of a kind, one more line counts the rest.
void txf_warn(txf_warnings *warnings, txf_pool *pool, const char *format, ...) TXF_PRINTF(3, 4);
