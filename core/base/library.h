// Loading a shared library's functions into a table of pointers.
#pragma once

#include "core/base/error.h"

typedef struct txf_symbol {
    const char *name;
    size_t offset; // of its pointer in the table
} txf_symbol;

// Loads the first of `names` that exists; that list and `symbols` end with a NULL name. A library stays
// loaded, since drivers start threads that outlive their callers.
bool txf_library_load(const char *const *names, const txf_symbol *symbols, void *table, const char *remedy,
                      txf_error *error);
