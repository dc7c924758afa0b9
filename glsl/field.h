// A field on a GL back end: its atlas textures, and framebuffers to draw into them and read them.
#pragma once

#include "glsl/atlas.h"
#include "glsl/queue.h"

enum { TXF_GL_MAX_PLANES = TXF_MAX_CHANNELS / 4 };

typedef struct txf_gl_page {
    GLuint textures[TXF_GL_MAX_PLANES];
    GLuint framebuffers[TXF_GL_MAX_PLANES]; // one for each pass
} txf_gl_page;

typedef struct txf_gl_field {
    txf_atlas atlas;
    // For feedback_copy.c: a small field to draw into, and the kernel that copies it back.
    txf_field *scratch;
    txf_kernel *copy_back;
    txf_gl_page pages[];
} txf_gl_field;

static inline const txf_atlas *txf_gl_atlas(const txf_field *field) {
    return &((const txf_gl_field *)field->state)->atlas;
}

static inline const txf_gl_page *txf_gl_page_of(const txf_field *field, int page) {
    return &((const txf_gl_field *)field->state)->pages[page];
}

GLenum txf_gl_internal_format(const txf_packing *packing, int plane);

txf_packing txf_gl_pack(const txf_device *device, const txf_layout *layout);
bool txf_gl_field_create(txf_field *field, txf_error *error);
void txf_gl_field_destroy(txf_field *field);
bool txf_gl_field_fill(txf_field *field, float value, txf_error *error);
bool txf_gl_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error);
bool txf_gl_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error);
bool txf_gl_texture_read(txf_field *field, int number, txf_raw_texture *texture, txf_error *error);

// A plane's box, whose values have the given type on the host. With a pixel buffer bound, a readback's `data`
// is NULL, and it does not wait.
bool txf_gl_upload(txf_field *field, int plane, txf_box box, GLenum type, const void *data, txf_error *error);
bool txf_gl_read_back(txf_field *field, int plane, txf_box box, GLenum type, void *data, txf_error *error);

bool txf_gl_transfers_halves(const txf_device *device);
bool txf_gl_transfer_create(txf_transfer *transfer, txf_error *error);
void txf_gl_transfer_destroy(txf_transfer *transfer);
bool txf_gl_transfer_read(txf_transfer *transfer, txf_error *error);
bool txf_gl_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error);
bool txf_gl_transfer_write(txf_transfer *transfer, txf_error *error);

// Adds a line to the trace for a texture and its use.
void txf_gl_trace_texture(const char *use, const txf_field *field, int plane, GLuint texture);
