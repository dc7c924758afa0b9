// The call graph, and side effects whose order the back ends' languages leave open.
#pragma once

#include "core/language/compiler.h"

// Lists the functions that the kernel needs. Refuses recursion, and a result that depends on that order.
void txf_check_effects(txf_compiler *c, txf_identifier *kernel);
