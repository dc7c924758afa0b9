// The preprocessor: #define, #undef and the conditional directives.
#pragma once

#include "core/language/compiler.h"

txf_token *txf_preprocess(txf_compiler *c, txf_token *tokens);
