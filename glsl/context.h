// A headless OpenGL context through EGL: the state of a device on either GL back end.
#pragma once

#include <epoxy/gl.h>

#include "glsl/capabilities.h"
#include "glsl/display.h"

// Maximum draws or dispatches in flight. With hundreds, one driver has silently given wrong results.
enum { TXF_GL_QUEUE = 8 };

typedef struct txf_gl {
    txf_display display;
    EGLContext context;
    txf_gl_capabilities caps;
    char first_error[512]; // the driver's first error message
    GLuint vertex_array, vertex_buffer;
    GLsync fence; // behind the earlier half of the queue
    unsigned submitted;
} txf_gl;

// Lists the displays that can render to float textures and pass the filter, if any, which explains refusals.
typedef bool txf_gl_filter(const txf_gl_capabilities *caps, const char *renderer, txf_error *error);
int txf_gl_list(txf_gl_filter *accepts, txf_adapter *adapters, txf_error *error);

bool txf_gl_open(txf_device *device, txf_error *error);
void txf_gl_close(txf_device *device);
bool txf_gl_finish(txf_device *device, txf_error *error);

// Makes the device's context current. Every call from the device layer starts with it.
txf_gl *txf_gl_enter(const txf_device *device);

// Reports a GL error since the last check as a failure to `action`.
bool txf_gl_check(txf_gl *gl, const char *action, txf_error *error);

// Whether the GPU has done all that came before a fence. If so, the fence is deleted.
bool txf_gl_fence_signalled(GLsync fence, bool wait);

// Call after each draw or dispatch. It waits when the queue is full.
void txf_gl_submitted(txf_gl *gl);
