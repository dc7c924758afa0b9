// A user's kernel cut into names, numbers and operators.
#pragma once

#include "core/base/error.h"

typedef struct txf_token {
    char text[64]; // empty after the last
    const char *start;
    int length, line;
    bool begins_line, in_directive;
} txf_token;

// Comments and spaces make none. Empty ones lie before the first and after the last, so that a caller can
// look around. It frees the result less TXF_TOKEN_MARGIN.
enum { TXF_TOKEN_MARGIN = 4 };
txf_token *txf_tokens_cut(const char *text, int first_line, txf_error *error);

bool txf_token_is(const txf_token *token, const char *pattern); // of fnmatch, extended
bool txf_token_is_name(const txf_token *token);
bool txf_token_is_number(const txf_token *token);
