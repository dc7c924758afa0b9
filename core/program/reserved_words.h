// The words that a user's kernel may not use, because one of its languages lacks them or has taken them.
#pragma once

#include "core/base/error.h"

// What is wrong with a name or an operator, and what to do instead. NULL if nothing is known to be.
const char *txf_word_objection(const char *word);

// Whether it belongs to the kernel language, or to the text around a kernel.
bool txf_word_is_reserved(const char *word);

// Of a field or a parameter.
bool txf_name_check(const char *name, txf_error *error);

// Lists that end with NULL: the functions that all have, and what an expression knows of its place.
extern const char *const txf_functions[], *const txf_place_names[];
