// Asynchronous readback, which does not stall the pipeline: glReadPixels into a pixel buffer object returns
// at once, and a fence says when the buffer can be mapped.
#include <stdlib.h>
#include <string.h>

#include "glsl/field.h"

typedef struct readback {
    GLuint buffer; // 0 until the first read, and on a driver without pixel buffers
    GLsync fence;  // NULL on a driver without fences
    bool pending;
    float texels[]; // without narrow textures, each value is the red channel of an RGBA texel
} readback;

static size_t cells_of(const txf_transfer *transfer) { return txf_box_cells(transfer->field->layout.box); }

static size_t width_of(const txf_transfer *transfer) { return (size_t)transfer->field->packing.width[0]; }

static size_t bytes_of(const txf_transfer *transfer) {
    return cells_of(transfer) * width_of(transfer) * sizeof(float);
}

static float *texels_of(const txf_transfer *transfer) {
    return width_of(transfer) == 1 ? transfer->values : ((readback *)transfer->state)->texels;
}

static void unpack_texels(txf_transfer *transfer, const float *texels) {
    size_t width = width_of(transfer), cells = cells_of(transfer);
    if (width == 1)
        memmove(transfer->values, texels, bytes_of(transfer));
    else
        for (size_t i = 0; i < cells; i++) transfer->values[i] = texels[i * width];
}

bool txf_gl_transfer_create(txf_transfer *transfer, txf_error *error) {
    if (txf_gl_atlas(transfer->field)->pages > 1)
        return txf_fail(
            error, TXF_NO_DEVICE,
            "the faces of a block are more than the largest texture of %s can hold; use more ranks",
            transfer->field->device->adapter.name);
    transfer->state =
        txf_allocate(1, sizeof(readback) + (width_of(transfer) > 1 ? bytes_of(transfer) : 0), error);
    if (transfer->state) transfer->values = txf_allocate(cells_of(transfer), sizeof(float), error);
    return transfer->values != NULL;
}

void txf_gl_transfer_destroy(txf_transfer *transfer) {
    readback *self = transfer->state;
    txf_gl_enter(transfer->field->device);
    if (self->fence) glDeleteSync(self->fence);
    glDeleteBuffers(1, &self->buffer);
    free(transfer->values);
    free(self);
}

static void bind_buffer(const txf_transfer *transfer) {
    readback *self = transfer->state;
    bool is_new = !self->buffer;
    if (is_new) glGenBuffers(1, &self->buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, self->buffer);
    if (is_new) glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)bytes_of(transfer), NULL, GL_STREAM_READ);
}

bool txf_gl_transfer_read(txf_transfer *transfer, txf_error *error) {
    txf_field *field = transfer->field;
    txf_gl *gl = txf_gl_enter(field->device);
    readback *self = transfer->state;
    if (!gl->caps.pixel_buffers) {
        bool ok = txf_gl_plane_read(field, 0, field->layout.box, texels_of(transfer), error);
        unpack_texels(transfer, texels_of(transfer));
        return ok;
    }
    bind_buffer(transfer);
    self->pending = txf_gl_plane_read(field, 0, field->layout.box, NULL, error);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (self->pending && gl->caps.fences) self->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return self->pending;
}

bool txf_gl_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error) {
    txf_gl *gl = txf_gl_enter(transfer->field->device);
    readback *self = transfer->state;
    if (!self->pending) return true;
    glFlush(); // submit the later work, so that the GPU stays busy meanwhile
    if (self->fence ? !txf_gl_fence_signalled(gl, self->fence, wait) : !wait) return false;
    self->fence = NULL;
    self->pending = false;
    if (!txf_gl_check(gl, "read a field", error)) return true;
    bind_buffer(transfer);
    GLsizeiptr size = (GLsizeiptr)bytes_of(transfer);
    const void *mapped = gl->caps.dialect == TXF_GLSL_120
                             ? glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY)
                             : glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    if (mapped) unpack_texels(transfer, mapped);
    bool intact = mapped && glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (txf_gl_check(gl, "map a pixel buffer", error) && !intact)
        txf_error_set(error, TXF_FAILED, "OpenGL lost the contents of a pixel buffer");
    return true;
}

bool txf_gl_transfer_write(txf_transfer *transfer, txf_error *error) {
    float *texels = texels_of(transfer);
    size_t width = width_of(transfer), cells = cells_of(transfer);
    for (size_t i = 0; width > 1 && i < cells; i++) texels[i * width] = transfer->values[i];
    return txf_gl_plane_write(transfer->field, 0, transfer->field->layout.box, texels, error);
}
