#include "glsl/program.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/field.h"

static void report_compile_error(GLuint shader, const txf_kernel *kernel, const txf_source *source,
                                 txf_error *error) {
    char log[2048] = "", legend[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    for (int i = 0; i < source->file_count; i++) {
        size_t used = strlen(legend);
        snprintf(legend + used, sizeof legend - used, "\n  file %d is %s", i + 1, source->files[i]);
    }
    txf_error_set(error, TXF_FAILED, "kernel %s does not compile:\n%s%s", kernel->variant, log, legend);
}

static bool attach(GLuint program, const txf_gl *gl, txf_gl_stage stage, const txf_kernel *kernel,
                   txf_error *error) {
    static const GLenum types[] = {[TXF_VERTEX_STAGE] = GL_VERTEX_SHADER,
                                   [TXF_FRAGMENT_STAGE] = GL_FRAGMENT_SHADER,
                                   [TXF_COMPUTE_STAGE] = GL_COMPUTE_SHADER};
    txf_source source;
    GLint compiled = GL_FALSE;
    if (txf_gl_shader_source(&source, &gl->can, stage, kernel, error)) {
        GLuint shader = glCreateShader(types[stage]);
        glShaderSource(shader, 1, (const GLchar *[]){source.text}, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (!compiled) report_compile_error(shader, kernel, &source, error);
        glAttachShader(program, shader);
        glDeleteShader(shader); // it lives as long as the program
    }
    free(source.text);
    return compiled;
}

bool txf_gl_program_create(txf_kernel *kernel, txf_gl_stage stage, txf_error *error) {
    txf_gl *gl = txf_gl_enter(kernel->device);
    txf_gl_program *program = kernel->state = txf_allocate(1, sizeof *program, error);
    if (!program) return false;
    program->name = glCreateProgram();
    if (!attach(program->name, gl, stage, kernel, error)) return false;
    if (stage == TXF_FRAGMENT_STAGE) {
        if (!attach(program->name, gl, TXF_VERTEX_STAGE, kernel, error)) return false;
        glBindAttribLocation(program->name, TXF_GL_CORNER_ATTRIBUTE, "corner");
    }

    GLint linked = GL_FALSE;
    glLinkProgram(program->name);
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048] = "";
        glGetProgramInfoLog(program->name, sizeof log, NULL, log);
        return txf_fail(error, TXF_FAILED, "kernel %s does not link:\n%s", kernel->variant, log);
    }

    glUseProgram(program->name);
    program->parameters = glGetUniformLocation(program->name, "parameters");
    for (int i = 0, unit = 0; i < kernel->input_count; i++)
        for (int plane = 0; plane < kernel->inputs[i].packing.planes; plane++, unit++) {
            char sampler[32];
            snprintf(sampler, sizeof sampler, "plane_%d", unit);
            glUniform1i(glGetUniformLocation(program->name, sampler), unit);
        }
    return txf_gl_check(gl, "build a kernel", error);
}

void txf_gl_program_destroy(txf_kernel *kernel) {
    txf_gl_program *program = kernel->state;
    txf_gl_enter(kernel->device);
    glDeleteProgram(program->name);
    free(program);
}

void txf_gl_program_use(const txf_kernel *kernel, const txf_launch *launch) {
    const txf_gl_program *program = kernel->state;
    glUseProgram(program->name);
    glUniform1fv(program->parameters, kernel->parameter_count, launch->parameters);
    GLenum unit = GL_TEXTURE0;
    for (int i = 0; i < kernel->input_count; i++) {
        const txf_gl_field *input = launch->inputs[i]->state;
        for (int plane = 0; plane < launch->inputs[i]->packing.planes; plane++) {
            glActiveTexture(unit++);
            glBindTexture(GL_TEXTURE_2D, input->textures[plane]);
        }
    }
}
