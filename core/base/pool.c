#include "core/base/pool.h"

#include <stdlib.h>
#include <string.h>

struct txf_pool_entry {
    struct txf_pool_entry *previous;
    max_align_t memory[];
};

void *txf_pool_allocate(txf_pool *pool, size_t count, size_t size, txf_error *error) {
    struct txf_pool_entry *entry = txf_allocate(1, sizeof *entry + count * size, error);
    if (!entry) return NULL;
    entry->previous = pool->last;
    pool->last = entry;
    return entry->memory;
}

void *txf_pool_grow(txf_pool *pool, void *items, int count, size_t size, txf_error *error) {
    bool full = (count & (count - 1)) == 0; // the capacity is the next power of two
    if (!full) return items;
    void *larger = txf_pool_allocate(pool, count ? 2 * (size_t)count : 1, size, error);
    if (larger && count) memcpy(larger, items, (size_t)count * size);
    return larger;
}

char *txf_pool_print(txf_pool *pool, txf_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = txf_pool_allocate(pool, size, 1, error);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void txf_pool_adopt(txf_pool *pool, txf_pool *other) {
    while (other->last) {
        struct txf_pool_entry *entry = other->last;
        other->last = entry->previous;
        entry->previous = pool->last;
        pool->last = entry;
    }
}

void txf_pool_free(txf_pool *pool) {
    while (pool->last) {
        struct txf_pool_entry *previous = pool->last->previous;
        free(pool->last);
        pool->last = previous;
    }
}
