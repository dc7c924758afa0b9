#include "glsl/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/host.h"

static int find_egl_devices(EGLDeviceEXT *devices, txf_error *error) {
    EGLint count = 0;
    if (!epoxy_has_egl())
        txf_error_set(error, TXF_NO_DEVICE, "libEGL.so.1 is not installed (Debian: libegl1)");
    else if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
             !eglQueryDevicesEXT(TXF_MAX_ADAPTERS, devices, &count) || count == 0)
        txf_error_set(
            error, TXF_NO_DEVICE,
            "EGL finds no device: install the GPU's EGL driver or Mesa's (Debian: libegl-mesa0), or name "
            "the driver's JSON file in __EGL_VENDOR_LIBRARY_FILENAMES");
    return count;
}

static void GLAPIENTRY keep_complaint(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                      const GLchar *message, const void *context) {
    txf_gl *gl = (txf_gl *)context;
    if (type == GL_DEBUG_TYPE_ERROR && !gl->complaint[0])
        snprintf(gl->complaint, sizeof gl->complaint, "%s", message);
}

static bool create_context(txf_gl *gl, EGLDeviceEXT device, txf_error *error) {
    // A display is shared by all its contexts in the process, so it is never terminated.
    gl->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(gl->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return txf_fail(error, TXF_NO_DEVICE,
                        "EGL cannot start OpenGL on a device (error 0x%x); check the permissions in /dev/dri",
                        (unsigned)eglGetError());
    static const EGLint versions[][2] = {{4, 3}, {3, 3}, {2, 1}};
    for (int i = 0; i < TXF_COUNT(versions) && !gl->context; i++) {
        EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, versions[i][0], EGL_CONTEXT_MINOR_VERSION,
                           versions[i][1], EGL_NONE};
        gl->context = eglCreateContext(gl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    }
    if (!gl->context || !eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context))
        return txf_fail(error, TXF_NO_DEVICE, "EGL gives no OpenGL 2.1 context without a window (error 0x%x)",
                        (unsigned)eglGetError());
    gl->can = txf_gl_capabilities_query();
    return true;
}

static void destroy_context(txf_gl *gl) {
    if (!gl->context) return;
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(gl->display, gl->context); // and every object in it
}

static void describe(const txf_gl *gl, EGLDeviceEXT device, txf_adapter *adapter) {
    snprintf(adapter->name, sizeof adapter->name, "%s", (const char *)glGetString(GL_RENDERER));
    snprintf(adapter->driver, sizeof adapter->driver, "OpenGL %s", (const char *)glGetString(GL_VERSION));
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    // Mesa also falls back to its software renderers on a device that it has no driver for.
    adapter->is_gpu = !(extensions && strstr(extensions, "EGL_MESA_device_software")) &&
                      !strstr(adapter->name, "llvmpipe") && !strstr(adapter->name, "softpipe");
    adapter->memory = adapter->is_gpu ? gl->can.free_memory : txf_host_memory();
    if (adapter->is_gpu && gl->can.has_uuid) txf_uuid_format(adapter->uuid, gl->can.uuid);
    const char *node = extensions && strstr(extensions, "EGL_EXT_device_drm")
                           ? eglQueryDeviceStringEXT(device, EGL_DRM_DEVICE_FILE_EXT)
                           : NULL;
    if (adapter->is_gpu && node)
        snprintf(adapter->sysfs, sizeof adapter->sysfs, "/sys/class/drm/%s/device", basename(node));
}

int txf_gl_list(txf_gl_test *suits, txf_adapter *adapters, txf_error *error) {
    EGLDeviceEXT devices[TXF_MAX_ADAPTERS];
    txf_error reason = {0};
    int found = find_egl_devices(devices, &reason), count = 0;
    for (int slot = 0; slot < found; slot++) {
        txf_gl gl = {0};
        txf_adapter adapter = {.slot = slot};
        if (create_context(&gl, devices[slot], &reason)) {
            describe(&gl, devices[slot], &adapter);
            if (suits(&gl.can, adapter.name, &reason)) adapters[count++] = adapter;
        }
        destroy_context(&gl);
    }
    if (!count) txf_error_set(error, TXF_NO_DEVICE, "%s", reason.message);
    return count;
}

bool txf_gl_open(txf_device *device, txf_error *error) {
    EGLDeviceEXT devices[TXF_MAX_ADAPTERS];
    if (find_egl_devices(devices, error) <= device->adapter.slot)
        return txf_fail(error, TXF_NO_DEVICE, "%s is gone", device->adapter.name);
    txf_gl *gl = device->state = txf_allocate(1, sizeof *gl, error);
    if (!gl || !create_context(gl, devices[device->adapter.slot], error)) return false;

    if (gl->can.debug_output) {
        glEnable(GL_DEBUG_OUTPUT);
        glDebugMessageCallback(keep_complaint, gl);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    if (gl->can.dialect == TXF_GLSL_120) {
        // Old GL takes what a fragment computes for a colour, and would cut it off at 0 and 1.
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
    destroy_context(device->state);
    free(device->state);
}

txf_gl *txf_gl_enter(const txf_device *device) {
    txf_gl *gl = device->state;
    if (eglGetCurrentContext() != gl->context)
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
    return gl;
}

bool txf_gl_check(txf_gl *gl, const char *action, txf_error *error) {
    GLenum code = glGetError();
    if (code == GL_NO_ERROR) return true;
    if (code == GL_OUT_OF_MEMORY)
        return txf_fail(error, TXF_NO_DEVICE, "OpenGL has too little memory to %s; use fewer cells", action);
    return txf_fail(error, TXF_FAILED, "OpenGL failed to %s: error 0x%x. %s", action, code, gl->complaint);
}

bool txf_gl_finish(txf_device *device, txf_error *error) {
    txf_gl *gl = txf_gl_enter(device);
    glFinish();
    return txf_gl_check(gl, "finish its work", error);
}

bool txf_gl_passed(GLsync fence, bool wait) {
    const GLuint64 second = 1000000000;
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, wait ? second : 0) == GL_TIMEOUT_EXPIRED)
        if (!wait) return false;
    glDeleteSync(fence);
    return true;
}

void txf_gl_submitted(txf_gl *gl) {
    unsigned place = gl->submitted++ % TXF_GL_QUEUE;
    if (!gl->can.fences) {
        if (place == 0) glFinish();
        return;
    }
    if (gl->fences[place]) txf_gl_passed(gl->fences[place], true);
    gl->fences[place] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}
