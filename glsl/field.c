#include "glsl/field.h"

#include <stdint.h>
#include <stdlib.h>

GLenum txf_gl_internal_format(const txf_packing *packing, int plane) {
    static const GLenum floats[] = {[1] = GL_R32F, [2] = GL_RG32F, [4] = GL_RGBA32F};
    static const GLenum bytes[] = {[1] = GL_R8, [2] = GL_RG8, [4] = GL_RGBA8};
    return (packing->format == TXF_UINT8 ? bytes : floats)[packing->width[plane]];
}

static GLenum pixel_format(int width) {
    static const GLenum formats[] = {[1] = GL_RED, [2] = GL_RG, [4] = GL_RGBA};
    return formats[width];
}

static GLenum pixel_type(const txf_packing *packing) {
    return packing->format == TXF_UINT8 ? GL_UNSIGNED_BYTE : GL_FLOAT;
}

txf_packing txf_gl_pack(const txf_device *device, const txf_layout *layout) {
    const txf_gl *gl = device->state;
    return txf_atlas_pack(&gl->can, layout);
}

bool txf_gl_field_create(txf_field *field, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    const txf_packing *packing = &field->packing;
    txf_gl_field *self = field->state = txf_allocate(1, sizeof *self, error);
    if (!self) return false;
    self->atlas = txf_atlas_arrange(&gl->can, &field->layout);

    GLenum targets[TXF_GL_MAX_PLANES];
    glGenTextures(packing->planes, self->textures);
    glGenFramebuffers(1, &self->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    for (int plane = 0; plane < packing->planes; plane++) {
        glBindTexture(GL_TEXTURE_2D, self->textures[plane]);
        // An array, not a picture: no mipmaps, and no blending of neighbours.
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)txf_gl_internal_format(packing, plane), self->atlas.width,
                     self->atlas.height, 0, pixel_format(packing->width[plane]), pixel_type(packing), NULL);
        targets[plane] = GL_COLOR_ATTACHMENT0 + (GLenum)plane;
        glFramebufferTexture2D(GL_FRAMEBUFFER, targets[plane], GL_TEXTURE_2D, self->textures[plane], 0);
    }
    glDrawBuffers(packing->planes, targets);
    if (!txf_gl_check(gl, "allocate a field", error)) return false;
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    return status == GL_FRAMEBUFFER_COMPLETE ||
           txf_fail(error, TXF_NO_DEVICE, "%s cannot draw into a field's textures (framebuffer status 0x%x)",
                    field->device->adapter.name, status);
}

void txf_gl_field_destroy(txf_field *field) {
    txf_gl_field *self = field->state;
    txf_kernel_destroy(self->copy_back);
    txf_field_destroy(self->detour);
    txf_gl_enter(field->device);
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(field->packing.planes, self->textures);
    free(self);
}

bool txf_gl_field_fill(txf_field *field, float value, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    const txf_gl_field *self = field->state;
    float colour = field->packing.format == TXF_UINT8 ? value / UINT8_MAX : value;
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glClearColor(colour, colour, colour, colour);
    glClear(GL_COLOR_BUFFER_BIT);
    return txf_gl_check(gl, "fill a field", error);
}

// A box is one rectangle in each of its slices, or one in all if those lie end to end.
typedef struct rectangle {
    int corner[2], width, height, slices;
    size_t offset; // in bytes, in the host's array
} rectangle;

static rectangle rectangle_from(const txf_field *field, txf_box box, int width, int z) {
    const txf_atlas *atlas = &((const txf_gl_field *)field->state)->atlas;
    bool joined = atlas->columns == 1 && txf_box_size(box, 1) == txf_box_size(atlas->extent, 1);
    rectangle r = {.width = txf_box_size(box, 0), .slices = joined ? box.hi[2] - z : 1};
    r.height = r.slices * txf_box_size(box, 1);
    txf_atlas_locate(atlas, box.lo[0], box.lo[1], z, r.corner);
    size_t cell_bytes = (size_t)width * txf_format_size(field->packing.format);
    r.offset = txf_box_index(box, (int[]){box.lo[0], box.lo[1], z}) * cell_bytes;
    return r;
}

void txf_gl_upload(const txf_field *field, int plane, txf_box box, int width, const void *data) {
    const txf_gl_field *self = field->state;
    glBindTexture(GL_TEXTURE_2D, self->textures[plane]);
    for (int z = box.lo[2]; z < box.hi[2];) {
        rectangle r = rectangle_from(field, box, width, z);
        glTexSubImage2D(GL_TEXTURE_2D, 0, r.corner[0], r.corner[1], r.width, r.height, pixel_format(width),
                        pixel_type(&field->packing), (const char *)data + r.offset);
        z += r.slices;
    }
}

void txf_gl_read_back(const txf_field *field, int plane, txf_box box, int width, void *data) {
    const txf_gl_field *self = field->state;
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)plane);
    for (int z = box.lo[2]; z < box.hi[2];) {
        rectangle r = rectangle_from(field, box, width, z);
        void *place =
            (void *)((uintptr_t)data + r.offset); // NOLINT(performance-no-int-to-ptr): it may be an offset
        glReadPixels(r.corner[0], r.corner[1], r.width, r.height, pixel_format(width),
                     pixel_type(&field->packing), place);
        z += r.slices;
    }
}

bool txf_gl_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    txf_gl_upload(field, plane, box, field->packing.width[plane], data);
    return txf_gl_check(gl, "write to a field", error);
}

bool txf_gl_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error) {
    txf_gl *gl = txf_gl_enter(field->device);
    txf_gl_read_back(field, plane, box, field->packing.width[plane], data);
    return txf_gl_check(gl, "read a field", error);
}
