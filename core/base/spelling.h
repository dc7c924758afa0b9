// Matching what a user typed against the words that are valid there. Lists of words end with NULL.
#pragma once

#include <stdbool.h>

// The index of `word` in `words`, or -1.
int txf_word_index(const char *word, const char *const *words);

typedef struct txf_advice {
    char text[512];
} txf_advice;

// "did you mean 'speed'? Valid here: speed, at, from", without the question if no word is near.
txf_advice txf_word_advice(const char *word, const char *const *words);

bool txf_is_utf8(const char *text);
