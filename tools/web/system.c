// What the core takes from Linux and glibc, and Emscripten lacks.
#include <stdint.h>
#include <stdlib.h>

#include "core/base/offline.h"

// The module has no reader that knows of the network.
bool txf_offline(void (*work)(void *context), void *context, txf_error *error) {
    work(context);
    return error->status == TXF_OK;
}

#ifdef __EMSCRIPTEN__
void *reallocarray(void *memory, size_t count, size_t size) {
    return size && count > SIZE_MAX / size ? NULL : realloc(memory, count * size);
}
#endif
