#include "glsl/queue.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/host.h"

bool txf_gl_check(txf_gl *gl, const char *action, txf_error *error) {
    GLenum code = glGetError();
    if (code == GL_CONTEXT_LOST && !gl->loss) gl->loss = "the driver has reset the GPU";
    if (gl->loss) return txf_fail(error, TXF_FAILED, "OpenGL failed to %s: %s", action, gl->loss);
    if (code == GL_NO_ERROR) return true;
    if (code == GL_OUT_OF_MEMORY)
        return txf_fail(error, TXF_NO_DEVICE, "OpenGL has too little memory to %s; use fewer cells", action);
    return txf_fail(error, TXF_FAILED, "OpenGL failed to %s: error 0x%x. %s", action, code, gl->first_error);
}

// In seconds. Software cannot hang, and may be very slow.
static double patience(const txf_gl *gl) {
    const char *given = getenv("TEXELFLOW_GPU_TIMEOUT");
    double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 ? seconds : gl->is_gpu ? 60 : (double)INFINITY;
}

// The time is counted in waits, so that a process which was stopped meanwhile does not give up.
bool txf_gl_fence_signalled(txf_gl *gl, GLsync fence, bool wait) {
    const double each = 0.1;
    for (int waits = 1; !gl->loss; waits++) {
        double began = txf_host_seconds();
        GLenum state = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, wait ? (GLuint64)(each * 1e9) : 0);
        if (state == GL_WAIT_FAILED) gl->loss = "the driver has lost the GPU";
        if (state != GL_TIMEOUT_EXPIRED) break;
        if (!wait) return false;
        usleep(
            (useconds_t)(1e6 * fmax(began + each - txf_host_seconds(), 0))); // if the driver returned early
        if (waits * each > patience(gl))
            gl->loss =
                "the GPU has stopped answering. If it is only slow, raise TEXELFLOW_GPU_TIMEOUT, in seconds";
    }
    glDeleteSync(fence);
    return true;
}

void txf_gl_submitted(txf_gl *gl) {
    if (++gl->submitted % (TXF_GL_QUEUE / 2)) return; // a fence costs a few microseconds
    if (!gl->caps.fences) {
        glFinish();
        return;
    }
    if (gl->fence) txf_gl_fence_signalled(gl, gl->fence, true);
    gl->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

bool txf_gl_wait(txf_gl *gl) {
    if (gl->caps.fences && !gl->loss)
        txf_gl_fence_signalled(gl, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), true);
    if (!gl->loss) glFinish(); // which alone could block for ever
    return !gl->loss;
}

bool txf_gl_finish(txf_device *device, txf_error *error) {
    txf_gl *gl = txf_gl_enter(device);
    txf_gl_wait(gl);
    return txf_gl_check(gl, "finish its work", error);
}
