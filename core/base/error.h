// Error handling. A function that can fail takes a txf_error last, and returns false or NULL.
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "texelflow.h"

#define TXF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define TXF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// In a variadic function whose last named parameter is `format`: prints its arguments into a buffer.
#define TXF_FORMAT(buffer, size, format)            \
    do {                                            \
        va_list arguments;                          \
        va_start(arguments, format);                \
        vsnprintf(buffer, size, format, arguments); \
        va_end(arguments);                          \
    } while (0)

void txf_error_set(txf_error *error, txf_status status, const char *format, ...) TXF_PRINTF(3, 4);

// Records a failure and is false, for `return txf_fail(...)`.
#define txf_fail(error, status, ...) (txf_error_set(error, status, __VA_ARGS__), false)

// calloc that reports its failure. A count of zero is allowed.
void *txf_allocate(size_t count, size_t size, txf_error *error);
