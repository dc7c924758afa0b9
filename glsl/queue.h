// The GPU's queue of work: bounding it, waiting for it, and noticing that the GPU has hung or been reset.
#pragma once

#include "glsl/context.h"

// Maximum draws or dispatches in flight. With hundreds, one driver has silently given wrong results.
enum { TXF_GL_QUEUE = 8 };

// Reports a GL error since the last check as a failure to `action`. Once the GPU is lost, it always fails.
bool txf_gl_check(txf_gl *gl, const char *action, txf_error *error);

// Whether the GPU has done all that came before a fence, or is lost. If so, the fence is deleted.
bool txf_gl_fence_signalled(txf_gl *gl, GLsync fence, bool wait);

// Call after each draw or dispatch. It waits when the queue is full.
void txf_gl_submitted(txf_gl *gl);

// Waits for all work, and says whether the GPU is still there. Call it before anything that would block.
bool txf_gl_wait(txf_gl *gl);

bool txf_gl_finish(txf_device *device, txf_error *error);
