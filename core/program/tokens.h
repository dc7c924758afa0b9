// The tokeniser for user kernels: names, numbers and operators.
#pragma once

#include "core/base/error.h"

typedef struct txf_token {
    char text[64]; // empty after the last
    const char *start;
    int length, line;
    bool begins_line, in_directive;
} txf_token;

// Skips comments and spaces. Empty tokens pad both ends for look-around: free the result minus the margin.
enum { TXF_TOKEN_MARGIN = 4 };
txf_token *txf_tokenise(const char *text, int first_line, txf_error *error);

bool txf_token_is(const txf_token *token, const char *pattern); // an extended fnmatch pattern
bool txf_token_is_name(const txf_token *token);
bool txf_token_is_number(const txf_token *token);
