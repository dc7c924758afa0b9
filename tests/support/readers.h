// What the fuzzers and the property tests both ask of a reader: any text gives a sound result or a message.
// Each returns whether the text was taken, and aborts if that does not hold. A NUL follows the text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool try_case(const char *text, size_t size);
bool try_units(const char *text, size_t size);
bool try_table(const char *text, size_t size);
