#include "glsl/context.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/host.h"
#include "glsl/diagnose_egl.h"

static void GLAPIENTRY keep_first_error(GLenum source, GLenum type, GLuint id, GLenum severity,
                                        GLsizei length, const GLchar *message, const void *context) {
    txf_gl *gl = (txf_gl *)context;
    if (type == GL_DEBUG_TYPE_ERROR && !gl->first_error[0])
        snprintf(gl->first_error, sizeof gl->first_error, "%s", message);
}

typedef struct api_version {
    bool es;
    EGLint major, minor;
} api_version;

// libepoxy aborts the process if it needs one of these libraries and cannot load it.
static bool has_library(api_version api, txf_error *error) {
    if (api.es) return dlopen("libGLESv2.so.2", RTLD_LAZY) != NULL;
    return dlopen("libOpenGL.so.0", RTLD_LAZY) || dlopen("libGL.so.1", RTLD_LAZY) ||
           txf_fail(error, TXF_NO_DEVICE, "libOpenGL.so.0 is not installed (Debian: libopengl0)");
}

static void destroy_context(txf_gl *gl) {
    if (!gl->context) return;
    eglMakeCurrent(gl->display.handle, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(gl->display.handle, gl->context); // and every object in it
    gl->context = EGL_NO_CONTEXT;
}

static bool try_version(txf_gl *gl, api_version api, txf_error *error) {
    EGLDisplay display = gl->display.handle;
    if (!has_library(api, error) || !eglBindAPI(api.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) return false;
    // Nothing is drawn to a surface, but older drivers require a config.
    EGLConfig config = EGL_NO_CONFIG_KHR;
    EGLint count, surface[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE,
                               api.es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    if (!epoxy_has_egl_extension(display, "EGL_KHR_no_config_context"))
        eglChooseConfig(display, surface, &config, 1, &count);
    EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, api.major, EGL_CONTEXT_MINOR_VERSION, api.minor, EGL_NONE};
    gl->context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (gl->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context)) {
        gl->caps = txf_gl_capabilities_query();
        if (gl->caps.float_targets) return true;
        txf_error_set(error, TXF_NO_DEVICE, "%s cannot draw into float textures",
                      (const char *)glGetString(GL_RENDERER));
    }
    destroy_context(gl);
    return false;
}

static bool create_context(txf_gl *gl, int slot, txf_error *error) {
    static const api_version versions[] = {{false, 4, 3}, {false, 3, 3}, {false, 2, 1}, {true, 3, 0}};
    if (!txf_display_open(&gl->display, slot, error)) return false;
    txf_error reason = {0};
    for (int i = 0; i < TXF_COUNT(versions); i++)
        if (try_version(gl, versions[i], &reason)) return true;
    txf_error_set(&reason, TXF_NO_DEVICE,
                  "the driver gives neither OpenGL 2.1 nor ES 3.0 without a window; ES also needs "
                  "libGLESv2.so.2 (Debian: libgles2)");
    return txf_fail(error, TXF_NO_DEVICE, "%s", reason.message);
}

static void describe(const txf_gl *gl, txf_adapter *adapter) {
    snprintf(adapter->name, sizeof adapter->name, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(adapter->driver, sizeof adapter->driver, "%s%s",
             gl->caps.dialect == TXF_GLSL_ES_300 ? "" : "OpenGL ", (const char *)glGetString(GL_VERSION));
    // Mesa also falls back to its software renderers on a device that it has no driver for.
    adapter->is_gpu = !strstr(adapter->name, "llvmpipe") && !strstr(adapter->name, "softpipe");
    adapter->memory = adapter->is_gpu ? gl->caps.free_memory : txf_host_memory();
    if (adapter->is_gpu && gl->caps.has_uuid) txf_uuid_format(adapter->uuid, gl->caps.uuid);
    if (adapter->is_gpu && gl->display.node[0])
        snprintf(adapter->sysfs, sizeof adapter->sysfs, "/sys/class/drm/%s/device", gl->display.node);
}

// Whether the slot has a working driver that the filter accepts.
static bool probe_slot(int slot, txf_gl_filter *accepts, txf_adapter *adapter, txf_error *error) {
    txf_gl gl = {0};
    *adapter = (txf_adapter){.slot = slot};
    bool works = create_context(&gl, slot, error);
    if (works) describe(&gl, adapter);
    destroy_context(&gl);
    txf_display_close(&gl.display);
    return works && (!accepts || accepts(&gl.caps, adapter->name, error));
}

// All platforms reach the same GPUs, so stop at the first that has any. List at most one software renderer.
int txf_gl_list(txf_gl_filter *accepts, txf_adapter *adapters, txf_error *error) {
    txf_error reason = {0}, diagnosis = {0};
    int count = 0, gpus = 0;
    for (int platform = 0; platform < TXF_PLATFORMS && !gpus; platform++)
        for (int i = 0; i < TXF_MAX_ADAPTERS && count < TXF_MAX_ADAPTERS; i++) {
            txf_adapter found;
            if (!probe_slot(platform * TXF_MAX_ADAPTERS + i, accepts, &found, &reason)) continue;
            if (found.is_gpu || count == gpus) adapters[count++] = found;
            gpus += found.is_gpu;
        }
    if (gpus) return count;

    txf_egl_check_files("", &diagnosis);
    if (count)
        snprintf(adapters->diagnosis, sizeof adapters->diagnosis, "%s", diagnosis.message);
    else if (!reason.status && !diagnosis.status)
        txf_error_set(error, TXF_NO_DEVICE, "EGL has no device, GBM or surfaceless platform");
    else
        txf_error_set(error, TXF_NO_DEVICE, "%s%s%s", reason.message,
                      reason.status && diagnosis.status ? "; also, " : "", diagnosis.message);
    return count;
}

bool txf_gl_open(txf_device *device, txf_error *error) {
    txf_gl *gl = device->state = txf_allocate(1, sizeof *gl, error);
    if (!gl || !create_context(gl, device->adapter.slot, error))
        return txf_fail(error, TXF_NO_DEVICE, "%s is gone", device->adapter.name);
    snprintf(device->limits, sizeof device->limits,
             "textures up to %d x %d, %d draw buffers, on EGL's %s platform", gl->caps.texture_size,
             gl->caps.texture_size, gl->caps.draw_buffers, gl->display.platform);

    if (strstr(device->adapter.name, "llvmpipe")) device->max_turns = 65535;
    if (gl->caps.debug_output) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(keep_first_error, gl);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    if (gl->caps.dialect == TXF_GLSL_120) {
        // OpenGL 2.1 treats fragment outputs as colours, and would clamp them to [0, 1].
        glClampColorARB(GL_CLAMP_FRAGMENT_COLOR_ARB, GL_FALSE);
        glClampColorARB(GL_CLAMP_READ_COLOR_ARB, GL_FALSE);
    } else {
        glGenVertexArrays(1, &gl->vertex_array);
        glBindVertexArray(gl->vertex_array);
    }
    glGenBuffers(1, &gl->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, gl->vertex_buffer);
    return txf_gl_check(gl, "set up the context", error);
}

void txf_gl_close(txf_device *device) {
    txf_gl *gl = device->state;
    destroy_context(gl);
    txf_display_close(&gl->display);
    free(gl);
}

txf_gl *txf_gl_enter(const txf_device *device) {
    txf_gl *gl = device->state;
    if (eglGetCurrentContext() != gl->context)
        eglMakeCurrent(gl->display.handle, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
    return gl;
}

bool txf_gl_check(txf_gl *gl, const char *action, txf_error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR) return true;
    if (code == GL_OUT_OF_MEMORY)
        return txf_fail(error, TXF_NO_DEVICE, "OpenGL has too little memory to %s; use fewer cells", action);
    return txf_fail(error, TXF_FAILED, "OpenGL failed to %s: error 0x%x. %s", action, code, gl->first_error);
}

bool txf_gl_finish(txf_device *device, txf_error *error) {
    txf_gl *gl = txf_gl_enter(device);
    glFinish();
    return txf_gl_check(gl, "finish its work", error);
}

bool txf_gl_fence_signalled(GLsync fence, bool wait) {
    const GLuint64 second = 1000000000;
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, wait ? second : 0) == GL_TIMEOUT_EXPIRED)
        if (!wait) return false;
    glDeleteSync(fence);
    return true;
}

void txf_gl_submitted(txf_gl *gl) {
    if (++gl->submitted % (TXF_GL_QUEUE / 2)) return; // a fence costs a few microseconds
    if (!gl->caps.fences) {
        glFinish();
        return;
    }
    if (gl->fence) txf_gl_fence_signalled(gl->fence, true);
    gl->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}
