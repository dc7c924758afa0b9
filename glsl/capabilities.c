#include "glsl/capabilities.h"

#include <epoxy/gl.h>
#include <math.h>

#include "core/base/box.h"

// The first of up to four values.
static int integer(GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

static bool has(const char *extension) { return epoxy_has_gl_extension(extension); }

static void standard_barrier(void) { glTextureBarrier(); }
static void nvidia_barrier(void) { glTextureBarrierNV(); }

static double free_memory(void) {
    if (has("GL_NVX_gpu_memory_info"))
        return 1024.0 * integer(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
    if (has("GL_ATI_meminfo")) return 1024.0 * integer(GL_TEXTURE_FREE_MEMORY_ATI);
    return INFINITY;
}

txf_gl_capabilities txf_gl_capabilities_query(void) {
    int version = epoxy_gl_version();
    txf_gl_capabilities can = {
        .dialect = version >= 43   ? TXF_GLSL_430
                   : version >= 33 ? TXF_GLSL_330
                                   : TXF_GLSL_120,
        .texture_size = txf_min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_VIEWPORT_DIMS)),
        .draw_buffers = integer(GL_MAX_DRAW_BUFFERS),
        .float_targets =
            version >= 30 || (has("GL_ARB_texture_float") && has("GL_ARB_color_buffer_float") &&
                              (has("GL_ARB_framebuffer_object") || has("GL_EXT_framebuffer_object"))),
        .narrow_textures = version >= 30 || has("GL_ARB_texture_rg"),
        .texture_barrier = has("GL_ARB_texture_barrier")  ? standard_barrier
                           : has("GL_NV_texture_barrier") ? nvidia_barrier
                                                          : NULL,
        .fences = version >= 32 || has("GL_ARB_sync"),
        .pixel_buffers = true, // since 2.1
        .debug_output = version >= 43 || has("GL_KHR_debug"),
        .free_memory = free_memory(),
        .has_uuid = has("GL_EXT_memory_object"),
    };
    if (can.has_uuid) glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, can.uuid);
    return can;
}
