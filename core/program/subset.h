// Checks that a user kernel keeps to the portable subset of C, CUDA and GLSL. Each compiler accepts more than
// that, so a kernel tested on one back end might otherwise fail on another.
#pragma once

#include "core/program/lattice.h"

#define TXF_SUBSET_NOTE \
    "A kernel keeps to the portable subset of C, CUDA and GLSL, which docs/kernels.md lists."

typedef struct txf_subset_check {
    const txf_lattice *lattice;
    txf_user_field *writes; // NULL for an expression, in which all numbers are floats
    const char *path;
    int line;                   // of the text's first line in that file
    bool reads[TXF_MAX_FIELDS]; // output: the fields that the text names
} txf_subset_check;

// Returns the text ready to compile: with a #line directive, in ASCII, and with an f after each
// floating-point literal, which C would take for a double. The caller frees it.
char *txf_subset_translate(txf_subset_check *check, const char *text, size_t size, txf_error *error);
