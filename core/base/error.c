#include "core/base/error.h"

#include <stdlib.h>

void txf_error_set(txf_error *error, txf_status status, const char *format, ...) {
    if (error->status != TXF_OK) return;
    error->status = status;
    TXF_FORMAT(error->message, sizeof error->message, format);
}

void *txf_allocate(size_t count, size_t size, txf_error *error) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        txf_error_set(error, TXF_NO_DEVICE, "out of host memory: %.3g MB more were needed",
                      (double)count * (double)size / 1e6);
    return memory;
}
