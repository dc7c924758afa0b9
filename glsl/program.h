// A kernel on a GL back end: a linked program for each pass, and the binding of its inputs.
#pragma once

#include "glsl/field.h"
#include "glsl/page_ranges.h"
#include "glsl/shader.h"

enum { TXF_GL_CORNER_ATTRIBUTE, TXF_GL_POSITION_ATTRIBUTE };

typedef struct txf_gl_program {
    GLuint name;
    // Uniform locations. One that the shader does not use is -1, which OpenGL ignores.
    GLint parameters, page_starts, dither, dummy_test, box_lo, box_hi, brick_size;
} txf_gl_program;

bool txf_gl_program_print(const txf_kernel *kernel, txf_gl_stage stage, FILE *out, txf_error *error);

// A fragment stage gets its vertex stage too.
bool txf_gl_program_create(txf_kernel *kernel, txf_gl_stage stage, txf_error *error);
void txf_gl_program_destroy(txf_kernel *kernel);

// Makes a pass's program current, and binds the page range's inputs and parameters.
const txf_gl_program *txf_gl_program_use(const txf_page_range *range, int pass);

// The entries of txf_backend that are the same for both stages.
#define TXF_GL_SHARED_FUNCTIONS                                                                              \
    .stores_halves = true, .needs_device = true, .texture_read = txf_gl_texture_read, .close = txf_gl_close, \
    .finish = txf_gl_finish, .pack = txf_gl_pack, .field_create = txf_gl_field_create,                       \
    .field_destroy = txf_gl_field_destroy, .field_fill = txf_gl_field_fill,                                  \
    .plane_write = txf_gl_plane_write, .plane_read = txf_gl_plane_read,                                      \
    .transfer_create = txf_gl_transfer_create, .transfer_destroy = txf_gl_transfer_destroy,                  \
    .transfers_halves = txf_gl_transfers_halves, .transfer_read = txf_gl_transfer_read,                      \
    .transfer_arrived = txf_gl_transfer_arrived, .transfer_write = txf_gl_transfer_write,                    \
    .kernel_destroy = txf_gl_program_destroy
