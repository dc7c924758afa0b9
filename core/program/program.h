// A program: the YAML file that `texelflow kernel` runs. docs/programs.md gives its keys.
#pragma once

#include "core/arrays/array.h"
#include "core/base/file.h"
#include "core/config/tree.h"
#include "core/program/lattice.h"

typedef enum txf_output_kind {
    TXF_AS_FIELD,
    TXF_AS_IMAGE,
    TXF_AS_ARRAY,
    TXF_AS_FILM,
    TXF_OUTPUT_KINDS
} txf_output_kind;

typedef struct txf_program_field {
    const txf_node *node;  // whose key is its name
    const txf_node *cells; // its own size, as a list of expressions; or NULL
    int channels, ghost;
    txf_border faces[6];
    const txf_node *initial[TXF_MAX_CHANNELS]; // expressions; all NULL for zeros or a file
    const txf_node *file;                      // that has its initial values, or NULL
    txf_array array;                           // those values
    bool outputs[TXF_OUTPUT_KINDS];

    int initialiser; // once built: the kernel of its expressions
} txf_program_field;

typedef enum txf_total { TXF_TOTAL_SUM, TXF_TOTAL_LEAST, TXF_TOTAL_GREATEST } txf_total;

// An entry of a list of `kernels`.
typedef struct txf_instruction {
    enum { TXF_RUN_KERNEL, TXF_REPEAT, TXF_SET_TO_TOTAL, TXF_SET_TO_VALUE } kind;
    const txf_node *field; // that it writes or reduces
    const char *path;      // of the kernel
    const txf_node *reads; // the kernel's aliases, or NULL
    int parameter;         // that it sets or counts in, by its number in the lattice; 0 for none
    txf_total total;
    int channel;
    const txf_node *value, *until; // the value is also a loop's number of turns
    struct txf_instruction *body, *next;

    // Once built:
    int kernel;
    txf_user_field *target;
    txf_formula value_formula, until_formula;
} txf_instruction;

// What the interpreter calls. Each function gets `self`, and may be NULL.
typedef struct txf_program_hooks {
    void *self;

    void (*replay)(void *self, const txf_error *finding); // before the replay that seeks a NaN's cause
    bool (*fail)(void *self, txf_error *error);           // before a numerical failure is reported
} txf_program_hooks;

struct txf_program {
    txf_pool pool;
    txf_inputs inputs; // its own file, its kernels and its data
    int cells[3];
    int steps, every; // `every` is the output interval, or 0 for no series
    int parameter_count, field_count, instruction_count;
    const txf_node *parameter_nodes[TXF_MAX_PARAMETERS];
    const char *parameter_names[TXF_MAX_PARAMETERS + 1]; // as in the lattice, so the first is "step"
    double values[TXF_MAX_PARAMETERS];
    txf_program_field *fields;
    txf_instruction *instructions;

    // Once built:
    txf_lattice *lattice;
    txf_program_hooks hooks;
    int64_t step, finite_at; // the steps taken, and those at the last check that passed
    double traffic;          // the bytes that the kernels have had to read and write since the start
};

// Whether the file has the keys of a program, as opposed to a case.
bool txf_file_is_program(const char *path);

txf_program *txf_program_load(const char *path, const char *const *settings, txf_error *error);

// It leaves the lattice alone.
void txf_program_destroy(txf_program *program);
