// Compiling and linking shaders, with errors that point into their files.
#pragma once

#include "glsl/gl.h"
#include "glsl/shader.h"

// `name` is for messages.
bool txf_gl_attach(GLuint program, txf_gl_stage stage, const txf_source *source, const char *name,
                   txf_error *error);

// Binds the attributes, a NULL-terminated list, to locations 0, 1 and so on.
bool txf_gl_link(GLuint program, const char *const *attributes, const char *name, txf_error *error);
