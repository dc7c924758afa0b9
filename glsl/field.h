// A field on a GL back end: its atlas textures, and a framebuffer to draw into them and read them.
#pragma once

#include "glsl/atlas.h"
#include "glsl/context.h"

enum { TXF_GL_MAX_PLANES = TXF_MAX_CHANNELS / 4 };

typedef struct txf_gl_field {
    txf_atlas atlas;
    GLuint textures[TXF_GL_MAX_PLANES], framebuffer;
    // For kernels that read what they write, on a driver that forbids it: a field to draw into, and the way
    // back.
    txf_field *detour;
    txf_kernel *copy_back;
} txf_gl_field;

GLenum txf_gl_internal_format(const txf_packing *packing, int plane);

txf_packing txf_gl_pack(const txf_device *device, const txf_layout *layout);
bool txf_gl_field_create(txf_field *field, txf_error *error);
void txf_gl_field_destroy(txf_field *field);
bool txf_gl_field_fill(txf_field *field, float value, txf_error *error);
// Copy a box of one plane from and to memory in array order, which has `width` values a cell.
void txf_gl_upload(const txf_field *field, int plane, txf_box box, int width, const void *data);
// With a pixel buffer bound, `data` is an offset into that, and the call does not wait.
void txf_gl_read_back(const txf_field *field, int plane, txf_box box, int width, void *data);

bool txf_gl_plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error);
bool txf_gl_plane_read(txf_field *field, int plane, txf_box box, void *data, txf_error *error);
