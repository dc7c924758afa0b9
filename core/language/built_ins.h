// The functions that every kernel has.
#pragma once

typedef enum txf_built_in_kind {
    TXF_MATHS,
    TXF_CONVERTS,
    TXF_RANDOM,
    TXF_LOAD,
    TXF_LOAD_AT,
    TXF_STORE,
    TXF_FIELD_SIZE,
} txf_built_in_kind;

typedef struct txf_built_in {
    const char *name, *usage; // the second is its parameters, for messages
    txf_built_in_kind kind;
    // The result, and then each parameter: f float, i int, n either (float if any is), a any number or a
    // bool, v void, c the cell, F a field.
    const char *signature;
    const char *emitted;                           // for ints, with "_int" after it
    double (*one)(double), (*two)(double, double); // on the host
} txf_built_in;

// The last has no name.
extern const txf_built_in txf_built_ins[];
