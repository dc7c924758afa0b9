// An arena allocator: many small allocations that are freed together, such as all that is read from a case.
#pragma once

#include "core/base/error.h"

// Start from {0}.
typedef struct txf_pool {
    struct txf_pool_entry *last;
} txf_pool;

// Zeroed memory that lives as long as the pool.
void *txf_pool_allocate(txf_pool *pool, size_t count, size_t size, txf_error *error);

// Makes room for one more item in an array that has only ever grown by this function from NULL.
// Returns the array, which may have moved.
void *txf_pool_grow(txf_pool *pool, void *items, int count, size_t size, txf_error *error);

char *txf_pool_print(txf_pool *pool, txf_error *error, const char *format, ...) TXF_PRINTF(3, 4);

// Moves all of another pool's memory into this one.
void txf_pool_adopt(txf_pool *pool, txf_pool *other);

void txf_pool_free(txf_pool *pool);
