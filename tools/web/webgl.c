// The GL context in a browser, in place of glsl/context.c. The page's worker has made a WebGL 2 context
// current.
#include <stdlib.h>
#include <string.h>

#include "glsl/state.h"

// A browser does not say what is free, and closes a tab that takes too much.
static const double MEMORY = 768e6;

static int integer(GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

int txf_gl_list(txf_gl_filter *accepts, txf_adapter *adapters, txf_error *error) {
    if (!strstr((const char *)glGetString(GL_EXTENSIONS), "EXT_color_buffer_float")) {
        txf_error_set(
            error, TXF_NO_DEVICE,
            "This browser cannot draw into float textures, which is how texelflow computes: its WebGL 2 "
            "lacks EXT_color_buffer_float. Try another browser or device");
        return 0;
    }
    *adapters =
        (txf_adapter){.name = "this browser's GPU", .driver = "WebGL 2", .is_gpu = true, .memory = MEMORY};
    return 1;
}

// WebGL 2 is OpenGL ES 3.0, but a page may not wait for a fence or map a buffer.
bool txf_gl_open(txf_device *device, txf_error *error) {
    txf_gl *gl = device->state = txf_allocate(1, sizeof *gl, error);
    if (!gl) return false;
    gl->caps = (txf_gl_capabilities){
        TXF_GLSL_ES_300, .texture_size = txf_min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_VIEWPORT_DIMS)),
        .draw_buffers = txf_min(integer(GL_MAX_DRAW_BUFFERS), integer(GL_MAX_COLOR_ATTACHMENTS)),
        .float_targets = true, .is_remote = true};
    snprintf(device->limits, sizeof device->limits, "textures up to %d x %d, and %d draw buffers",
             gl->caps.texture_size, gl->caps.texture_size, gl->caps.draw_buffers);
    return txf_gl_set_state(gl, error);
}

void txf_gl_close(txf_device *device) { free(device->state); }

txf_gl *txf_gl_enter(const txf_device *device) { return device->state; }
