// The state of a device on either GL back end, and the GL settings that all draws and transfers count on.
#pragma once

#include "core/base/error.h"
#include "glsl/capabilities.h"
#include "glsl/gl.h"

typedef struct txf_gl {
    bool is_gpu, tests_for_dummy;
    const char *loss; // why the GPU can no longer be used, or NULL
    txf_gl_capabilities caps;
    char first_error[512]; // the driver's first error message
    GLuint vertex_array, vertex_buffer;
    GLsync fence; // behind the earlier half of the queue
    unsigned submitted;
} txf_gl;

// Call it once on a new context, which is current and has its capabilities.
bool txf_gl_set_state(txf_gl *gl, txf_error *error);
