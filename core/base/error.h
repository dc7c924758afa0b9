// How failure travels. A function that can fail takes a txf_error last, and returns false or NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define TXF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define TXF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// The values are the command's exit statuses.
typedef enum txf_status {
    TXF_OK = 0,
    TXF_FAILED = 1,
    TXF_BAD_INPUT = 2,
    TXF_NO_DEVICE = 3, // or too little memory
    TXF_DIVERGED = 4,
    TXF_INTERRUPTED = 5,
} txf_status;

// Start from {0}. It keeps the first failure, which is the cause of any that follow.
typedef struct txf_error {
    txf_status status;
    char message[4096];
} txf_error;

void txf_error_set(txf_error *error, txf_status status, const char *format, ...) TXF_PRINTF(3, 4);

// Records a failure and is false, for `return txf_fail(...)`.
#define txf_fail(error, status, ...) (txf_error_set(error, status, __VA_ARGS__), false)

// calloc that reports its failure. A count of zero is allowed.
void *txf_allocate(size_t count, size_t size, txf_error *error);
