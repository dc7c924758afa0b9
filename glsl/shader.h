// Generates the GLSL source of a kernel. It needs no context, so every dialect can be linted anywhere.
#pragma once

#include "core/device/source.h"
#include "glsl/capabilities.h"

typedef enum txf_gl_stage { TXF_VERTEX_STAGE, TXF_FRAGMENT_STAGE, TXF_COMPUTE_STAGE } txf_gl_stage;

// The passes needed to write all planes, and the render targets of one, from plane pass * draw_buffers on.
static inline int txf_gl_passes(const txf_gl_capabilities *caps, const txf_packing *packing) {
    return txf_divide_up(packing->planes, caps->draw_buffers);
}

static inline int txf_gl_targets(const txf_gl_capabilities *caps, const txf_packing *packing, int pass) {
    return txf_min(packing->planes - pass * caps->draw_buffers, caps->draw_buffers);
}

// Only fragment shaders have passes. Samplers are named plane_N across all inputs. The caller frees the text.
bool txf_gl_shader_source(txf_source *source, const txf_gl_capabilities *caps, txf_gl_stage stage, int pass,
                          const txf_kernel *kernel, txf_error *error);

// The same for a file that holds both stages of a program, and finds VERTEX defined in the first.
bool txf_gl_file_source(txf_source *source, const txf_gl_capabilities *caps, txf_gl_stage stage,
                        const char *path, txf_error *error);
