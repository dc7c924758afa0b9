// The OpenGL API: from libepoxy, or in a browser from Emscripten, which maps it to WebGL 2.
#pragma once

#ifdef __EMSCRIPTEN__
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
// WebGL cannot map buffers. Its capabilities have no pixel buffers, so these are never reached.
#define glMapBuffer(target, access) NULL
#define glMapBufferRange(target, offset, length, access) ((void)(length), NULL)
#define glUnmapBuffer(target) GL_FALSE
#else
#include <epoxy/gl.h>
#endif
