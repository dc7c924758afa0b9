#include "glsl/link.h"

bool txf_gl_attach(GLuint program, txf_gl_stage stage, const txf_source *source, const char *name,
                   txf_error *error) {
    static const GLenum types[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER}; // by stage
    GLuint shader = glCreateShader(types[stage]);
    GLint compiled = GL_FALSE;
    char log[2048] = "";
    glShaderSource(shader, 1, (const GLchar *[]){source->text}, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); // it lives as long as the program
    return compiled || txf_source_fail(source, name, log, error);
}

bool txf_gl_link(GLuint program, const char *const *attributes, const char *name, txf_error *error) {
    for (GLuint i = 0; attributes[i]; i++) glBindAttribLocation(program, i, attributes[i]);
    GLint linked = GL_FALSE;
    char log[2048] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || txf_fail(error, TXF_FAILED, "%s does not link:\n%s", name, log);
}
