#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void txf_error_set(txf_error *error, txf_status status, const char *format, ...) {
    if (error->status != TXF_OK) return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void *txf_allocate(size_t count, size_t size, txf_error *error) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        txf_error_set(error, TXF_NO_DEVICE, "out of host memory: %.3g MB more were needed",
                      (double)count * (double)size / 1e6);
    return memory;
}
