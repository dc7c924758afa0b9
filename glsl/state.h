// The GL state that all draws and transfers count on.
#pragma once

#include "glsl/context.h"

// Call it once on a new context, which is current and has its capabilities.
bool txf_gl_set_state(txf_gl *gl, txf_error *error);
