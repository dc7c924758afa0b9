// libFuzzer's way into the reader that READER names. `make fuzz` runs it.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/readers.h"

#ifndef READER
#define READER try_case
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = calloc(size + 1, 1);
    if (text) READER(memcpy(text, data, size), size);
    free(text);
    return 0;
}
