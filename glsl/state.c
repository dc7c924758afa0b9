#include "glsl/state.h"

bool txf_gl_set_state(txf_gl *gl, txf_error *error) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    if (gl->caps.dialect != TXF_GLSL_120) {
        glGenVertexArrays(1, &gl->vertex_array);
        glBindVertexArray(gl->vertex_array);
    }
    glGenBuffers(1, &gl->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, gl->vertex_buffer);
    return glGetError() == GL_NO_ERROR ||
           txf_fail(error, TXF_FAILED, "OpenGL failed to set up the context. %s", gl->first_error);
}
