// The public API's context. This folder is where the library joins core to the back ends and to MPI.
#pragma once

#include "core/simulation/context.h"

// Whether a call may begin. A failure is passed on to the other ranks.
bool txf_context_is_ok(const txf_context *context, txf_error *error);
