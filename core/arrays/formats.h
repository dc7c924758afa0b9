// The file formats of arrays. Each writer takes cells in array order, each with all its channels.
#pragma once

#include "core/arrays/array.h"

// More values than this are refused before they are decoded.
enum { TXF_MAX_ARRAY_VALUES = 1 << 30 };

// The bytes are followed by a NUL.
typedef bool txf_array_parser(txf_array *array, const char *bytes, size_t size, txf_pool *pool,
                              txf_error *error);
txf_array_parser txf_npy_parse, txf_png_parse, txf_pattern_parse;

// Its shape has no axis before the last that is longer than one cell, and none for a single channel.
bool txf_npy_write(const char *path, const int cells[3], int channels, const float *values, txf_error *error);

// One to four channels, as TXF_IMAGE has them, in 8 bits.
bool txf_png_write(const char *path, const int cells[2], int channels, const float *values, txf_error *error);

static inline unsigned char txf_byte_of(float share) {
    return (unsigned char)(share > 0 ? (share < 1 ? share * 255 + 0.5F : 255) : 0);
}
