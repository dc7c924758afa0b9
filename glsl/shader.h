// The GLSL text of a kernel. It needs no context, so every dialect can be linted anywhere.
#pragma once

#include "core/device/source.h"
#include "glsl/capabilities.h"

typedef enum txf_gl_stage { TXF_VERTEX_STAGE, TXF_FRAGMENT_STAGE, TXF_COMPUTE_STAGE } txf_gl_stage;

// A tile shares 16 floats a thread, and OpenGL promises only 32 KiB.
enum { TXF_GL_TILE_ROWS = 8 };

// The samplers are named plane_0, plane_1 and so on through the planes of all inputs.
// The caller frees source->text.
bool txf_gl_shader_source(txf_source *source, const txf_gl_capabilities *can, txf_gl_stage stage,
                          const txf_kernel *kernel, txf_error *error);
