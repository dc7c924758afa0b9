// The GLSL text of a kernel. It needs no context, so every dialect can be linted anywhere.
#pragma once

#include "core/device/source.h"
#include "glsl/capabilities.h"

typedef enum txf_gl_stage { TXF_VERTEX_STAGE, TXF_FRAGMENT_STAGE, TXF_COMPUTE_STAGE } txf_gl_stage;

// Sixteen populations for each thread of a tile must fit in the 32 KiB that OpenGL promises to share.
#include <stdlib.h>
#define TXF_GL_TILE_ROWS (getenv("TUNE_GLROWS") ? atoi(getenv("TUNE_GLROWS")) : 8)

// The samplers are named plane_0, plane_1 and so on through the planes of all inputs.
// The caller frees source->text.
bool txf_gl_shader_source(txf_source *source, const txf_gl_capabilities *can, txf_gl_stage stage,
                          const txf_kernel *kernel, txf_error *error);
