// Matching what a user typed against the words that are valid there. Lists of words end with NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The index of `word` in `words`, or -1.
int txf_word_index(const char *word, const char *const *words);

typedef struct txf_advice {
    char text[512];
} txf_advice;

// "did you mean 'speed'? Valid here: speed, at, from", without the question if no word is near.
txf_advice txf_word_advice(const char *word, const char *const *words);

typedef struct txf_letters {
    char text[128];
} txf_letters;

// The letters and digits of the first `length` bytes, in lower case, so that "Z (m)" and "z_m" are alike.
txf_letters txf_letters_of(const char *text, size_t length);

bool txf_is_utf8(const char *text);
