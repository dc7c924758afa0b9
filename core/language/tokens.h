// The tokeniser: words, numbers and punctuators, without comments and spaces.
#pragma once

#include "core/language/compiler.h"

// A list that ends with a token of the kind TXF_END.
txf_token *txf_tokenise(txf_compiler *c, const txf_text *source);
