#include "glsl/display.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/base/library.h"

static bool offers(const char *extension) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, extension); }

static EGLDisplay on_device(txf_display *display, int index) {
    EGLDeviceEXT devices[TXF_MAX_ADAPTERS];
    EGLint count = 0;
    if (!offers("EGL_EXT_platform_device")) return EGL_NO_DISPLAY;
    if (!eglQueryDevicesEXT(TXF_MAX_ADAPTERS, devices, &count) || index >= count) return EGL_NO_DISPLAY;
    const char *extensions = eglQueryDeviceStringEXT(devices[index], EGL_EXTENSIONS);
    bool has_node = extensions && strstr(extensions, "EGL_EXT_device_drm");
    const char *node = has_node ? eglQueryDeviceStringEXT(devices[index], EGL_DRM_DEVICE_FILE_EXT) : NULL;
    if (node) snprintf(display->node, sizeof display->node, "%s", basename(node));
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[index], NULL);
}

static EGLDisplay on_gbm(txf_display *display, int index) {
    struct gbm {
        void *(*create)(int file);
        void (*destroy)(void *gbm);
    } library;
    static const txf_symbol symbols[] = {{"gbm_create_device", offsetof(struct gbm, create)},
                                         {"gbm_device_destroy", offsetof(struct gbm, destroy)},
                                         {0}};
    if (!offers("EGL_KHR_platform_gbm") && !offers("EGL_MESA_platform_gbm")) return EGL_NO_DISPLAY;
    char path[64];
    snprintf(display->node, sizeof display->node, "renderD%d", 128 + index);
    snprintf(path, sizeof path, "/dev/dri/%s", display->node);
    display->file = open(path, O_RDWR | O_CLOEXEC);
    if (display->file < 0 ||
        !txf_library_load((const char *[]){"libgbm.so.1", NULL}, symbols, &library, "", &(txf_error){0}))
        return EGL_NO_DISPLAY;
    display->gbm = library.create(display->file);
    display->destroy_gbm = library.destroy;
    return display->gbm ? eglGetPlatformDisplayEXT(EGL_PLATFORM_GBM_KHR, display->gbm, NULL) : EGL_NO_DISPLAY;
}

static EGLDisplay on_surfaceless(txf_display *display, int index) {
    if (index != 0 || !offers("EGL_MESA_platform_surfaceless")) return EGL_NO_DISPLAY;
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

bool txf_display_open(txf_display *display, int slot, txf_error *error) {
    static const struct {
        const char *name;
        EGLDisplay (*find)(txf_display *display, int index);
    } platforms[] = {[TXF_DEVICE_PLATFORM] = {"EGL's device platform", on_device},
                     [TXF_GBM_PLATFORM] = {"EGL's GBM platform", on_gbm},
                     [TXF_SURFACELESS_PLATFORM] = {"EGL's surfaceless platform", on_surfaceless}};
    *display = (txf_display){.platform = platforms[slot / TXF_MAX_ADAPTERS].name, .file = -1};
    if (!epoxy_has_egl())
        return txf_fail(error, TXF_NO_DEVICE, "libEGL.so.1 is not installed (Debian: libegl1)");
    display->handle = platforms[slot / TXF_MAX_ADAPTERS].find(display, slot % TXF_MAX_ADAPTERS);
    if (display->handle == EGL_NO_DISPLAY) return false;
    return eglInitialize(display->handle, NULL, NULL) ||
           txf_fail(error, TXF_NO_DEVICE,
                    "%s does not start (error 0x%x); with Mesa, its drivers must be installed "
                    "(Debian: libgl1-mesa-dri)",
                    display->platform, (unsigned)eglGetError());
}

// The other platforms give every caller in the process the same display, so those are never terminated.
void txf_display_close(txf_display *display) {
    if (display->gbm && display->handle) eglTerminate(display->handle);
    if (display->gbm) display->destroy_gbm(display->gbm);
    if (display->file >= 0) close(display->file);
}
