#include "glsl/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/field.h"

typedef struct readback {
    GLuint buffer; // 0 until the first read, and on a driver without pixel buffers
    GLsync fence;  // NULL on a driver without fences
    bool under_way;
} readback;

static size_t bytes_of(const txf_transfer *transfer) {
    return txf_box_cells(transfer->field->layout.box) * sizeof(float);
}

bool txf_gl_transfer_create(txf_transfer *transfer, txf_error *error) {
    transfer->state = txf_allocate(1, sizeof(readback), error);
    if (transfer->state) transfer->values = txf_allocate(bytes_of(transfer), 1, error);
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
    const txf_field *field = transfer->field;
    txf_gl *gl = txf_gl_enter(field->device);
    readback *self = transfer->state;
    self->under_way = gl->can.pixel_buffers;
    if (self->under_way) {
        bind_buffer(transfer);
        txf_gl_read_back(field, 0, field->layout.box, 1, NULL);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
        if (gl->can.fences) self->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    } else {
        txf_gl_read_back(field, 0, field->layout.box, 1, transfer->values);
    }
    return txf_gl_check(gl, "read a field back", error);
}

bool txf_gl_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error) {
    txf_gl *gl = txf_gl_enter(transfer->field->device);
    readback *self = transfer->state;
    if (!self->under_way) return true;
    glFlush(); // so that the GPU has the later work while the host has this
    if (self->fence ? !txf_gl_passed(self->fence, wait) : !wait) return false;
    self->fence = NULL;
    self->under_way = false;

    bind_buffer(transfer);
    const void *mapped = glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
    if (mapped) memcpy(transfer->values, mapped, bytes_of(transfer));
    bool intact = mapped && glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (txf_gl_check(gl, "map a pixel buffer", error) && !intact)
        txf_error_set(error, TXF_FAILED, "OpenGL lost the contents of a pixel buffer");
    return true;
}

bool txf_gl_transfer_write(txf_transfer *transfer, txf_error *error) {
    txf_gl *gl = txf_gl_enter(transfer->field->device);
    txf_gl_upload(transfer->field, 0, transfer->field->layout.box, 1, transfer->values);
    return txf_gl_check(gl, "upload a field", error);
}
