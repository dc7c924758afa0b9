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

bool txf_gl_transfers_halves(const txf_device *device) {
    const txf_gl *gl = device->state;
    return gl->caps.half_pixels && gl->caps.narrow_textures;
}

static GLenum type_of(const txf_field *field) {
    return field->layout.format == TXF_FLOAT16 ? GL_HALF_FLOAT : GL_FLOAT;
}

static size_t width_of(const txf_transfer *transfer) { return (size_t)transfer->field->packing.width[0]; }

// The size of the field's texels.
static size_t bytes_of(const txf_transfer *transfer) {
    return txf_transfer_bytes(&transfer->field->layout) * width_of(transfer);
}

static void *texels_of(const txf_transfer *transfer) {
    return width_of(transfer) == 1 ? transfer->values : ((readback *)transfer->state)->texels;
}

// Copies each segment from the texels to its place.
static void deliver(const txf_transfer *transfer, const char *texels) {
    size_t width = width_of(transfer);
    for (const txf_segment *segment = transfer->segments;
         segment < transfer->segments + transfer->segment_count; segment++) {
        const char *from = texels + segment->offset * width;
        if (width == 1) memmove(segment->to, from, segment->bytes);
        for (size_t i = 0; width > 1 && i < segment->bytes; i += sizeof(float))
            memcpy((char *)segment->to + i, from + i * width, sizeof(float));
    }
}

bool txf_gl_transfer_create(txf_transfer *transfer, txf_error *error) {
    if (txf_gl_atlas(transfer->field)->pages > 1)
        return txf_fail(error, TXF_NO_DEVICE,
                        "the cells that a block exchanges are more than the largest texture of %s can hold; "
                        "use more ranks",
                        transfer->field->device->adapter.name);
    transfer->state =
        txf_allocate(1, sizeof(readback) + (width_of(transfer) > 1 ? bytes_of(transfer) : 0), error);
    if (transfer->state && transfer->owns_values)
        transfer->values = txf_allocate(1, txf_transfer_bytes(&transfer->field->layout), error);
    return transfer->state && transfer->values;
}

void txf_gl_transfer_destroy(txf_transfer *transfer) {
    readback *self = transfer->state;
    txf_gl_enter(transfer->field->device);
    if (self->fence) glDeleteSync(self->fence);
    glDeleteBuffers(1, &self->buffer);
    if (transfer->owns_values) free(transfer->values);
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
        bool ok = txf_gl_read_back(field, 0, field->layout.box, type_of(field), texels_of(transfer), error);
        deliver(transfer, texels_of(transfer));
        return ok;
    }
    bind_buffer(transfer);
    self->pending = txf_gl_read_back(field, 0, field->layout.box, type_of(field), NULL, error);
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
    if (mapped) deliver(transfer, mapped);
    bool intact = mapped && glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (txf_gl_check(gl, "map a pixel buffer", error) && !intact)
        txf_error_set(error, TXF_FAILED, "OpenGL lost the contents of a pixel buffer");
    return true;
}

// One upload of everything costs less than one for each segment.
bool txf_gl_transfer_write(txf_transfer *transfer, txf_error *error) {
    txf_field *field = transfer->field;
    readback *self = transfer->state;
    size_t width = width_of(transfer), cells = txf_box_cells(field->layout.box);
    for (size_t i = 0; width > 1 && i < cells; i++) self->texels[i * width] = ((float *)transfer->values)[i];
    return txf_gl_upload(field, 0, field->layout.box, type_of(field), texels_of(transfer), error);
}
