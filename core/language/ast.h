// The typed syntax tree of a kernel.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct txf_ast txf_ast;
typedef struct txf_identifier txf_identifier;

typedef struct txf_type {
    const char *name, *emitted; // in the user's text, and in the translation
    int size;                   // in scalars
    txf_identifier *members;    // of a struct
} txf_type;

extern const txf_type txf_void, txf_bool, txf_int, txf_float, txf_cell;

// A longer array is set by a loop.
enum { TXF_MAX_SHORT_ARRAY = 64 };

enum { TXF_MAX_NAMES = 4096 }; // in scope at once

// The values that an int may have, inclusive.
typedef struct txf_range {
    double lo, hi;
} txf_range;

typedef enum txf_identifier_kind {
    TXF_VARIABLE, // also a function's parameter, or a struct's member
    TXF_CONSTANT, // outside functions; it is emitted as a function
    TXF_FUNCTION,
    TXF_STRUCT,
} txf_identifier_kind;

struct txf_identifier {
    txf_identifier_kind kind;
    const char *name, *emitted;
    const txf_type *type;
    int line, length; // the length is 0 unless it is an array
    int number;       // among the members of its struct, or the variables in scope
    bool is_const;
    int assignments;            // to it or a part of it, besides its initial value
    txf_ast *value;             // the initial value, or the body; may be NULL
    txf_identifier *parameters; // of a function
    txf_identifier *next;       // parameter or member
    txf_identifier *outer;      // the one declared before it that is still in scope

    // Found by the analyses:
    enum { TXF_UNVISITED, TXF_VISITING, TXF_VISITED } visit;
    bool stores, has_range, has_loops;
    txf_range range;
    double size, turns; // of a function with all that it calls: its nodes, and the turns of its counted loops
};

typedef enum txf_ast_kind {
    // Expressions, and their children:
    TXF_LITERAL,
    TXF_NAME,
    TXF_MEMBER,      // a.identifier
    TXF_INDEX,       // a[b]
    TXF_CALL,        // identifier(a, a->next, ...)
    TXF_BUILT_IN,    // the same; its cell and its field are not among the arguments
    TXF_CONVERSION,  // of a
    TXF_UNARY,       // text a
    TXF_BINARY,      // a text b; also the comma
    TXF_CONDITIONAL, // a ? b : c
    TXF_ASSIGNMENT,  // a = b; the compound ones and increments are spelt out
    // Statements:
    TXF_BLOCK,       // { a, a->next, ... }
    TXF_DECLARATION, // identifier = a
    TXF_DISCARD,     // a;
    TXF_IF,          // if (a) b else c
    TXF_FOR,         // for (a, a->next, ...; b; c) d; also `while`
    TXF_DO,          // do d while (b)
    TXF_JUMP,        // `break`, `continue` or `return a`, as the text says
} txf_ast_kind;

struct txf_ast {
    txf_ast_kind kind;
    int line;
    const char *text; // the operator or the literal
    txf_ast *a, *b, *c, *d, *next;
    const txf_type *type; // of an expression
    int length;           // if that is an array
    double value;         // of a literal
    txf_identifier *identifier;
    const struct txf_built_in *built_in;
    const struct txf_field_info *field; // of a load, and its number among the kernel's inputs
    int input;
    bool is_postfix; // i++, spelt as (i = i + 1) - 1
    int depth;
    double size; // in nodes

    // Found by the analyses:
    txf_range range;
    bool may_overflow;
    double trips;   // of a loop: the most, or infinite if that is unknown
    double charge;  // the turns that a trip counts at run time, or 0
    bool is_simple; // a loop with no inner loop and no `continue`
};

// Visits a node's children, and the lists that they begin.
#define TXF_EACH_CHILD(child, node)                                                           \
    for (txf_ast * firsts[] = {(node)->a, (node)->b, (node)->c, (node)->d}, **first = firsts; \
         first < firsts + 4; first++)                                                         \
        for (txf_ast *child = *first; child; (child) = (child)->next)
