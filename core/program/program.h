// A program: the YAML file that `texelflow kernel` runs. docs/kernels.md gives its keys.
#pragma once

#include "core/base/file.h"
#include "core/config/tree.h"
#include "core/program/lattice.h"

typedef struct txf_program_field {
    const txf_node *node; // whose key is its name
    int channels, ghost;
    txf_border faces[6];
    const txf_node *initial[TXF_MAX_CHANNELS]; // expressions; all NULL for zeros
    bool is_output;
} txf_program_field;

typedef struct txf_program {
    txf_pool pool;
    txf_inputs inputs; // its own file, and its kernels
    int cells[3];
    int steps, every; // `every` is the output interval, or 0 for no series
    const txf_node *parameters;
    float values[TXF_MAX_PARAMETERS];
    int field_count, kernel_count;
    txf_program_field *fields;
    struct txf_program_kernel {
        const txf_node *writes;
        const char *path;
    } * kernels;
} txf_program;

// Whether the file has the keys of a program, as opposed to a case.
bool txf_file_is_program(const char *path);

txf_program *txf_program_load(const char *path, const char *const *settings, txf_error *error);
void txf_program_destroy(txf_program *program);

// Adds the parameters, fields and kernels to an empty lattice, in the file's order.
bool txf_program_build(const txf_program *program, txf_lattice *lattice, txf_error *error);

// Computes the initial values.
bool txf_program_start(const txf_program *program, txf_lattice *lattice, txf_error *error);

// Runs each kernel once. Steps count from 0.
bool txf_program_step(const txf_program *program, txf_lattice *lattice, int64_t step, txf_error *error);

// Stability check: TXF_DIVERGED if a value is not finite. `totals` is NULL, or has a row for each field.
bool txf_program_check(txf_lattice *lattice, int64_t steps, txf_totals (*totals)[TXF_MAX_CHANNELS],
                       txf_error *error);
