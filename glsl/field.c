#include "glsl/field.h"

#include <stdlib.h>

#include "glsl/shader.h"

GLenum txf_gl_internal_format(const txf_packing *packing, int plane) {
    static const GLenum formats[][5] = {
        [TXF_FLOAT32] = {[1] = GL_R32F, [2] = GL_RG32F, [4] = GL_RGBA32F},
        [TXF_FLOAT16] = {[1] = GL_R16F, [2] = GL_RG16F, [4] = GL_RGBA16F},
        [TXF_UINT8] = {[1] = GL_R8, [2] = GL_RG8, [4] = GL_RGBA8},
    };
    return formats[packing->format][packing->width[plane]];
}

static GLenum pixel_format(int width) { return width == 1 ? GL_RED : width == 2 ? GL_RG : GL_RGBA; }

static GLenum pixel_type(const txf_packing *packing) {
    return packing->format == TXF_UINT8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
}

txf_packing txf_gl_pack(const txf_device *device, const txf_layout *layout) {
    const txf_gl *gl = device->state;
    return txf_atlas_pack(&gl->caps, layout);
}

static GLuint create_texture(const txf_field *field, int plane) {
    const txf_packing *packing = &field->packing;
    const txf_atlas *atlas = txf_gl_atlas(field);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    // An array: no mipmaps, no filtering, and no GL_REPEAT, which old GPUs limit to power-of-two sides.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)txf_gl_internal_format(packing, plane), atlas->width, atlas->height,
                 0, pixel_format(packing->width[plane]), pixel_type(packing), NULL);
    return texture;
}

static bool create_pass(txf_gl *gl, const txf_field *field, txf_gl_page *page, int pass, txf_error *error) {
    GLenum targets[TXF_GL_MAX_PLANES];
    int count = txf_gl_targets(&gl->caps, &field->packing, pass);
    glGenFramebuffers(1, &page->framebuffers[pass]);
    glBindFramebuffer(GL_FRAMEBUFFER, page->framebuffers[pass]);
    for (int i = 0, plane = pass * gl->caps.draw_buffers; i < count; i++, plane++) {
        page->textures[plane] = create_texture(field, plane);
        targets[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        glFramebufferTexture2D(GL_FRAMEBUFFER, targets[i], GL_TEXTURE_2D, page->textures[plane], 0);
    }
    glDrawBuffers(count, targets);
    if (!txf_gl_check(gl, "allocate a field", error)) return false;
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    return status == GL_FRAMEBUFFER_COMPLETE ||
           txf_fail(error, TXF_NO_DEVICE, "%s cannot draw into a field's textures (framebuffer status 0x%x)",
                    field->device->adapter.name, status);
}

bool txf_gl_field_create(txf_field *field, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    txf_atlas atlas = txf_atlas_arrange(&gl->caps, &field->layout);
    txf_gl_field *self = field->state =
        txf_allocate(1, sizeof *self + (size_t)atlas.pages * sizeof *self->pages, error);
    if (!self) return false;
    self->atlas = atlas;
    for (int page = 0; page < atlas.pages; page++)
        for (int pass = 0; pass < txf_gl_passes(&gl->caps, &field->packing); pass++)
            if (!create_pass(gl, field, &self->pages[page], pass, error)) return false;
    return true;
}

void txf_gl_field_destroy(txf_field *field) {
    txf_gl_field *self = field->state;
    txf_kernel_destroy(self->copy_back);
    txf_field_destroy(self->scratch);
    txf_gl_enter(field->device);
    for (txf_gl_page *page = self->pages; page < self->pages + self->atlas.pages; page++) {
        glDeleteFramebuffers(TXF_GL_MAX_PLANES, page->framebuffers); // zeros are ignored
        glDeleteTextures(TXF_GL_MAX_PLANES, page->textures);
    }
    free(self);
}

static void clear_targets(const txf_gl *gl, int targets, float colour) {
    if (gl->caps.dialect == TXF_GLSL_120) {
        glClearColor(colour, colour, colour, colour); // which ES would clamp to [0, 1]
        glClear(GL_COLOR_BUFFER_BIT);
    } else {
        for (int i = 0; i < targets; i++)
            glClearBufferfv(GL_COLOR, i, (float[]){colour, colour, colour, colour});
    }
}

bool txf_gl_field_fill(txf_field *field, float value, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    float colour = field->packing.format == TXF_UINT8 ? value / UINT8_MAX : value;
    for (int page = 0; page < txf_gl_atlas(field)->pages; page++)
        for (int pass = 0; pass < txf_gl_passes(&gl->caps, &field->packing); pass++) {
            glBindFramebuffer(GL_FRAMEBUFFER, txf_gl_page_of(field, page)->framebuffers[pass]);
            clear_targets(gl, txf_gl_targets(&gl->caps, &field->packing, pass), colour);
        }
    txf_gl_wait(gl); // on llvmpipe, a dispatch can overtake the clear and lose its stores
    return txf_gl_check(gl, "fill a field", error);
}

// A box is a rectangle of texels for each strip of each slice, or a single one if its slices are contiguous
// in the atlas.
typedef struct rectangle {
    bool on_page;
    int corner[2], width, height, slices;
    size_t offset; // in bytes, in the host's array
} rectangle;

static rectangle rectangle_from(const txf_field *field, int page, int plane, GLenum type, txf_box box,
                                txf_box strip, int z) {
    const txf_atlas *atlas = txf_gl_atlas(field);
    const int first[3] = {strip.lo[0], strip.lo[1], z};
    bool joined = atlas->pages == 1 && atlas->columns == 1 && txf_box_size(box, 1) == atlas->slice[1];
    rectangle r = {.width = txf_box_size(strip, 0), .slices = joined ? box.hi[2] - z : 1};
    r.height = r.slices * txf_box_size(box, 1);
    r.on_page = txf_atlas_locate(atlas, page, first, r.corner);
    size_t value_bytes = type == GL_UNSIGNED_BYTE ? 1 : type == GL_HALF_FLOAT ? 2 : sizeof(float);
    r.offset = txf_box_index(box, first) * (size_t)field->packing.width[plane] * value_bytes;
    return r;
}

bool txf_gl_upload(txf_field *field, int plane, txf_box box, GLenum type, const void *data,
                   txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, txf_box_size(box, 0));
    for (int page = 0; page < txf_gl_atlas(field)->pages; page++) {
        glBindTexture(GL_TEXTURE_2D, txf_gl_page_of(field, page)->textures[plane]);
        TXF_EACH_STRIP(strip, txf_gl_atlas(field), box) {
            for (int z = box.lo[2]; z < box.hi[2];) {
                rectangle r = rectangle_from(field, page, plane, type, box, strip, z);
                if (r.on_page)
                    glTexSubImage2D(GL_TEXTURE_2D, 0, r.corner[0], r.corner[1], r.width, r.height,
                                    pixel_format(field->packing.width[plane]), type,
                                    (const char *)data + r.offset);
                z += r.slices;
            }
        }
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return txf_gl_check(gl, "write to a field", error);
}

static void bind_for_readback(const txf_gl *gl, const txf_field *field, int page, int plane) {
    glBindFramebuffer(GL_FRAMEBUFFER,
                      txf_gl_page_of(field, page)->framebuffers[plane / gl->caps.draw_buffers]);
    glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)(plane % gl->caps.draw_buffers));
}

bool txf_gl_read_back(txf_field *field, int plane, txf_box box, GLenum type, void *data, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    if (data && !txf_gl_wait(gl)) return txf_gl_check(gl, "read a field", error);
    glPixelStorei(GL_PACK_ROW_LENGTH, txf_box_size(box, 0));
    TXF_EACH_STRIP(strip, txf_gl_atlas(field), box) {
        for (int z = box.lo[2], bound = -1; z < box.hi[2];) {
            int page = txf_atlas_owner(txf_gl_atlas(field), z);
            if (page != bound) bind_for_readback(gl, field, bound = page, plane);
            rectangle r = rectangle_from(field, page, plane, type, box, strip, z);
            void *place =
                (void *)((uintptr_t)data + r.offset); // NOLINT(performance-no-int-to-ptr): an offset
            glReadPixels(r.corner[0], r.corner[1], r.width, r.height,
                         pixel_format(field->packing.width[plane]), type, place);
            z += r.slices;
        }
    }
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    return txf_gl_check(gl, "read a field", error);
}

bool txf_gl_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    return txf_gl_upload(field, plane, box, pixel_type(&field->packing), data, error);
}

bool txf_gl_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    return txf_gl_read_back(field, plane, box, pixel_type(&field->packing), data, error);
}

bool txf_gl_texture_read(txf_field *field, int number, txf_raw_texture *texture, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    const txf_atlas *atlas = txf_gl_atlas(field);
    int page = number / field->packing.planes, plane = number % field->packing.planes,
        width = field->packing.width[plane];
    if (page >= atlas->pages || field->packing.format == TXF_UINT8) return false;
    *texture = (txf_raw_texture){.first_channel = 4 * plane,
                                 .width = atlas->width,
                                 .height = atlas->height,
                                 .slice_height = atlas->slice[1],
                                 .channels = txf_min(field->layout.channels - 4 * plane, width),
                                 .stride = width};
    size_t texels = (size_t)atlas->width * (size_t)atlas->height;
    texture->values = txf_allocate(texels, (size_t)width * sizeof(float), error);
    bind_for_readback(gl, field, page, plane);
    if (texture->values)
        glReadPixels(0, 0, atlas->width, atlas->height, pixel_format(width), GL_FLOAT, texture->values);
    return txf_gl_check(gl, "read a texture", error) && texture->values;
}

void txf_gl_trace_texture(const char *use, const txf_field *field, int plane, GLuint texture) {
    static const char *const sizes[] = {[TXF_FLOAT32] = "32F", [TXF_FLOAT16] = "16F", [TXF_UINT8] = "8"};
    txf_trace(field->device, "  %-8stexture %u, %d x %d %.*s%s: %s from channel %d\n", use, texture,
              txf_gl_atlas(field)->width, txf_gl_atlas(field)->height, field->packing.width[plane], "RGBA",
              sizes[field->packing.format], field->name, 4 * plane);
}
