// Compiling and linking shaders, with errors that point into their files.
#pragma once

#include <epoxy/gl.h>

#include "glsl/shader.h"

// `name` is for messages.
bool txf_gl_attach(GLuint program, txf_gl_stage stage, const txf_source *source, const char *name,
                   txf_error *error);

// The attributes get the numbers from 0. Their list ends with NULL.
bool txf_gl_link(GLuint program, const char *const *attributes, const char *name, txf_error *error);
