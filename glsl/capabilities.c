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

static txf_gl_capabilities of_desktop(int version) {
    bool framebuffers = has("GL_ARB_framebuffer_object") || has("GL_EXT_framebuffer_object");
    return (txf_gl_capabilities){
        .dialect = version >= 43   ? TXF_GLSL_430
                   : version >= 33 ? TXF_GLSL_330
                                   : TXF_GLSL_120,
        .float_targets = version >= 30 ||
                         (framebuffers && has("GL_ARB_texture_float") && has("GL_ARB_color_buffer_float")),
        // The older framebuffer extension takes only textures of one format at a time.
        .narrow_textures = version >= 30 || (has("GL_ARB_texture_rg") && has("GL_ARB_framebuffer_object")),
        .half_pixels = version >= 30,
        .fences = version >= 32 || has("GL_ARB_sync"),
        // Only NVIDIA's extension promises that a row of the tile lies within one warp.
        .shuffles = version >= 43 && has("GL_KHR_shader_subgroup") && has("GL_NV_shader_thread_group"),
    };
}

// ES has narrow textures, but promises to read back only RGBA.
static txf_gl_capabilities of_es(int version) {
    return (txf_gl_capabilities){.dialect = TXF_GLSL_ES_300,
                                 .float_targets = version >= 32 || has("GL_EXT_color_buffer_float"),
                                 .fences = true};
}

txf_gl_capabilities txf_gl_capabilities_query(void) {
    txf_gl_capabilities caps = (epoxy_is_desktop_gl() ? of_desktop : of_es)(epoxy_gl_version());
    if (!caps.float_targets) return caps;
    caps.texture_size = txf_min(integer(GL_MAX_TEXTURE_SIZE), integer(GL_MAX_VIEWPORT_DIMS));
    caps.volume_size = integer(GL_MAX_3D_TEXTURE_SIZE);
    caps.draw_buffers = txf_min(integer(GL_MAX_DRAW_BUFFERS), integer(GL_MAX_COLOR_ATTACHMENTS));
    caps.texture_barrier = has("GL_ARB_texture_barrier")  ? standard_barrier
                           : has("GL_NV_texture_barrier") ? nvidia_barrier
                                                          : NULL;
    caps.may_run_dummies = caps.dialect == TXF_GLSL_120;
    caps.pixel_buffers = true; // since OpenGL 2.1 and ES 3.0
    caps.debug_output = has("GL_KHR_debug");
    caps.free_memory = free_memory();
    // Mesa lists this extension on ES 3.0 too, and then refuses its query.
    caps.has_uuid = epoxy_is_desktop_gl() && has("GL_EXT_memory_object");
    if (caps.has_uuid) glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, caps.uuid);
    return caps;
}
