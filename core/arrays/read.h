#pragma once

#include "core/arrays/array.h"

// Chooses the format by the file's ending. The values live in the pool.
bool txf_array_read(txf_array *array, const char *path, txf_pool *pool, txf_error *error);
