// Compiling users' kernels for a lattice.
#pragma once

#include "core/program/lattice.h"

// Another name by which one kernel knows a field.
typedef struct txf_alias {
    const char *name;
    const txf_user_field *field;
} txf_alias;

// The lattice's parameters, and the size of a field or else of the lattice.
txf_environment txf_lattice_environment(const txf_lattice *lattice, const txf_user_field *field);

// As txf_lattice_add_kernel. There are at most TXF_MAX_INPUTS aliases, and the last is followed by one with
// no name.
int txf_lattice_compile(txf_lattice *lattice, const char *path, const char *text, const txf_alias *aliases,
                        txf_user_field *writes, txf_error *error);

// A kernel that computes a field from an expression for each channel.
int txf_lattice_compile_expressions(txf_lattice *lattice, const txf_text *expressions, txf_user_field *writes,
                                    txf_error *error);
