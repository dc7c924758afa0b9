// Arrays of floats in files: NumPy's .npy, PNG images, and the plaintext .cells of Life.
#pragma once

#include "core/base/box.h"
#include "core/base/pool.h"

enum { TXF_MAX_AXES = 5 };

typedef struct txf_array {
    enum {
        TXF_NUMBERS, // whose last axis may be the channels
        TXF_COMPLEX, // whose last axis is the real and the imaginary part
        TXF_IMAGE,   // rows from the bottom, and then grey or RGB, and perhaps alpha; all from 0 to 1
        TXF_PATTERN, // rows from the bottom; it lies in the middle of a larger field
    } kind;
    int axes, shape[TXF_MAX_AXES]; // the last runs fastest
    float *values;

    // As txf_array_fit has read the shape:
    int cells[3], channels;
} txf_array;

// Matches the array to a field, or says why it does not fit. It fills in the cells and the channels if they
// are 0.
bool txf_array_fit(txf_array *array, int cells[3], int *channels, txf_error *error);

// The values of a box of that field. The caller frees them.
float *txf_array_part(const txf_array *array, txf_box whole, txf_box box, int channels, txf_error *error);
