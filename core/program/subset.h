// Holding a user's text to the subset that all back ends share. Each compiler accepts more than that, so a
// kernel that only one has seen might fail on the next machine.
#pragma once

#include "core/program/lattice.h"

#define TXF_SUBSET_NOTE \
    "A kernel keeps to the portable subset of C, CUDA and GLSL, which docs/kernels.md lists."

typedef struct txf_subset_check {
    const txf_lattice *lattice;
    txf_user_field *writes; // NULL for an expression, in which all numbers are floats
    const char *path;
    int line; // the first

    bool reads[TXF_MAX_FIELDS]; // it finds out which fields the text names
} txf_subset_check;

// Returns the text as the compilers should get it: with its own line numbers, in ASCII, and with an f after
// each fraction, which C would take for a double. The caller frees it.
char *txf_subset_translate(txf_subset_check *passage, const char *text, size_t size, txf_error *error);
