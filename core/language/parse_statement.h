// Parsing statements, and the declarations of a kernel's file.
#pragma once

#include "core/language/parser.h"

// Returns the function `kernel`. The file's declarations stay in scope.
txf_identifier *txf_parse_file(txf_compiler *c, const txf_token *tokens);
