// The state that the compiler's phases share: tokens, preprocessing, parsing, analysis and emission.
// The first mistake ends them all with a longjmp, which is safe since all their memory is in a pool.
#pragma once

#include <setjmp.h>

#include "core/language/ast.h"
#include "core/language/translation.h"

typedef struct txf_token {
    enum { TXF_END, TXF_WORD, TXF_NUMERAL, TXF_PUNCTUATOR } kind;
    const char *text;
    int line;
    bool begins_line, follows_space;
    const struct txf_expansion *expansion; // the macros that it came from
    struct txf_token *next;
} txf_token;

typedef enum txf_context_kind {
    TXF_IN_KERNEL,
    TXF_IN_DIRECTIVE,  // #if, where ints and bools mix
    TXF_IN_EXPRESSION, // of a cell's initial value: all numbers are floats, and parameters have bare names
    TXF_IN_FORMULA,    // the same with no cell
} txf_context_kind;

typedef struct txf_compiler {
    txf_pool pool; // for all but the result
    txf_pool *kept;
    txf_error *error;
    jmp_buf failed;
    const char *path;
    txf_environment *environment;
    txf_translation *result;
    size_t bytes; // allocated so far

    // Of the parser:
    txf_context_kind context;
    const txf_token *token, *previous;
    int depth, loop_depth;
    double local_size;              // of the function so far, in scalars
    txf_identifier *scope, *beyond; // the last declared, and the last before the innermost block
    txf_identifier *function;       // that is being parsed
    txf_type parameters;

    // Of the analyses:
    txf_identifier **functions; // that the kernel needs, each after those that it calls
    int function_count;
    bool has_open_loops; // whose turns are counted at run time
} txf_compiler;

// Fails with TXF_BAD_INPUT, and the file and line before the message.
_Noreturn void txf_refuse(txf_compiler *c, int line, const char *format, ...) TXF_PRINTF(3, 4);

// Ends the compilation if a call has set the error.
void *txf_compiler_need(txf_compiler *c, void *result);

// Zeroed memory. Its total is limited, since a few macros can expand without bound.
void *txf_compiler_allocate(txf_compiler *c, size_t size);
#define TXF_NEW(c, type) ((type *)txf_compiler_allocate(c, sizeof(type)))
#define TXF_TEXT(c, ...) ((char *)txf_compiler_need(c, txf_pool_print(&(c)->pool, (c)->error, __VA_ARGS__)))

// Bounds the recursion. The caller decrements `depth` when it returns.
void txf_compiler_descend(txf_compiler *c, int line);

// Whether a word is among those of a list that spaces separate.
bool txf_is_among(const char *word, const char *words);
