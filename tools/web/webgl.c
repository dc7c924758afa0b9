// The GL context in a browser, in place of glsl/context.c. The page's worker has made a WebGL 2 context
// current.
#include <stdlib.h>
#include <string.h>

#include "glsl/field.h"

// A browser does not say what is free, and closes a tab that takes too much.
static const double MEMORY = 512e6;

static int integer(GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

// Apple's phones also limit the bits of a pixel's targets together, and so take fewer than they say.
static int float_draw_buffers(void) {
    int most = txf_min(txf_min(integer(GL_MAX_DRAW_BUFFERS), integer(GL_MAX_COLOR_ATTACHMENTS)),
                       TXF_GL_MAX_PLANES),
        count = 0;
    GLuint framebuffer, textures[TXF_GL_MAX_PLANES];
    GLenum targets[TXF_GL_MAX_PLANES];
    glGenFramebuffers(1, &framebuffer);
    glGenTextures(most, textures);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (; count < most; count++) {
        glBindTexture(GL_TEXTURE_2D, textures[count]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, GL_RGBA, GL_FLOAT, NULL);
        targets[count] = GL_COLOR_ATTACHMENT0 + (GLenum)count;
        glFramebufferTexture2D(GL_FRAMEBUFFER, targets[count], GL_TEXTURE_2D, textures[count], 0);
        glDrawBuffers(count + 1, targets);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) break;
    }
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(most, textures);
    return txf_max(count, 1); // with none, the first field says so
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
        .draw_buffers = float_draw_buffers(), .float_targets = true, .is_remote = true};
    snprintf(device->limits, sizeof device->limits, "textures up to %d x %d, and %d draw buffers",
             gl->caps.texture_size, gl->caps.texture_size, gl->caps.draw_buffers);
    return txf_gl_set_state(gl, error);
}

void txf_gl_close(txf_device *device) { free(device->state); }

txf_gl *txf_gl_enter(const txf_device *device) { return device->state; }
