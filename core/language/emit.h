// Writing a whole kernel in the dialect of core/kernels.
#pragma once

#include "core/language/compiler.h"

// Call it after the analyses.
void txf_emit_kernel(txf_compiler *c, FILE *out);
