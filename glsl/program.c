#include "glsl/program.h"

#include <stdlib.h>

#include "glsl/link.h"

static bool attach(GLuint program, const txf_gl *gl, txf_gl_stage stage, int pass, const txf_kernel *kernel,
                   txf_error *error) {
    txf_source source;
    bool ok = txf_gl_shader_source(&source, &gl->caps, stage, pass, kernel, error) &&
              txf_gl_attach(program, stage, &source, kernel->variant, error);
    free(source.text);
    return ok;
}

static bool link_program(GLuint program, const txf_gl *gl, txf_gl_stage stage, int pass,
                         const txf_kernel *kernel, txf_error *error) {
    static const char *const attributes[] = {
        [TXF_GL_CORNER_ATTRIBUTE] = "corner", [TXF_GL_POSITION_ATTRIBUTE] = "position", NULL};
    return attach(program, gl, stage, pass, kernel, error) &&
           (stage != TXF_FRAGMENT_STAGE || attach(program, gl, TXF_VERTEX_STAGE, 0, kernel, error)) &&
           txf_gl_link(program, attributes, kernel->variant, error);
}

static void find_uniforms(txf_gl_program *program, const txf_kernel *kernel) {
    GLuint name = program->name;
    glUseProgram(name);
    program->parameters = glGetUniformLocation(name, "parameters");
    program->page_starts = glGetUniformLocation(name, "page_starts");
    program->dither = glGetUniformLocation(name, "dither");
    program->dummy_test = glGetUniformLocation(name, "dummy_test");
    program->box_lo = glGetUniformLocation(name, "box_lo");
    program->box_hi = glGetUniformLocation(name, "box_hi");
    program->brick_size = glGetUniformLocation(name, "brick_size");
    for (int i = 0, unit = 0; i < kernel->input_count; i++)
        for (int plane = 0; plane < kernel->inputs[i].packing.planes; plane++, unit++) {
            char sampler[32];
            snprintf(sampler, sizeof sampler, "plane_%d", unit);
            glUniform1i(glGetUniformLocation(name, sampler), unit);
        }
}

static int passes_of(const txf_kernel *kernel, txf_gl_stage stage) {
    const txf_gl *gl = kernel->device->state;
    return stage == TXF_FRAGMENT_STAGE ? txf_gl_passes(&gl->caps, &kernel->output.packing) : 1;
}

bool txf_gl_program_print(const txf_kernel *kernel, txf_gl_stage stage, FILE *out, txf_error *error) {
    static const char *const names[] = {
        [TXF_VERTEX_STAGE] = "vertex", [TXF_FRAGMENT_STAGE] = "fragment", [TXF_COMPUTE_STAGE] = "compute"};
    const txf_gl *gl = kernel->device->state;
    for (int pass = 0; pass < passes_of(kernel, stage); pass++) {
        fprintf(out, "// -------- the %s shader of pass %d\n", names[stage], pass + 1);
        txf_source source;
        txf_gl_shader_source(&source, &gl->caps, stage, pass, kernel, error);
        if (!txf_source_print(&source, out, error)) return false;
    }
    return true;
}

bool txf_gl_program_create(txf_kernel *kernel, txf_gl_stage stage, txf_error *error) {
    txf_gl *gl = txf_gl_enter(kernel->device);
    txf_gl_program *programs = kernel->state = txf_allocate(TXF_GL_MAX_PLANES, sizeof *programs, error);
    if (!programs) return false;
    for (int pass = 0; pass < passes_of(kernel, stage); pass++) {
        programs[pass].name = glCreateProgram();
        if (!link_program(programs[pass].name, gl, stage, pass, kernel, error)) return false;
        find_uniforms(&programs[pass], kernel);
    }
    return txf_gl_check(gl, "build a kernel", error);
}

void txf_gl_program_destroy(txf_kernel *kernel) {
    txf_gl_program *programs = kernel->state;
    txf_gl_enter(kernel->device);
    for (int pass = 0; pass < TXF_GL_MAX_PLANES; pass++) glDeleteProgram(programs[pass].name); // or 0
    free(programs);
}

const txf_gl_program *txf_gl_program_use(const txf_page_range *range, int pass) {
    const txf_kernel *kernel = range->kernel;
    const txf_launch *launch = range->launch;
    const txf_gl_program *program = (const txf_gl_program *)kernel->state + pass;
    GLint starts[TXF_MAX_INPUTS + 1] = {0};
    starts[TXF_MAX_INPUTS] = txf_atlas_first(txf_gl_atlas(launch->output), range->page);
    GLenum unit = GL_TEXTURE0;
    for (int i = 0; i < kernel->input_count; i++) {
        const txf_field *input = launch->inputs[i];
        starts[i] = txf_atlas_first(txf_gl_atlas(input), range->input_pages[i]);
        for (int plane = 0; plane < input->packing.planes; plane++) {
            GLuint texture = txf_gl_page_of(input, range->input_pages[i])->textures[plane];
            txf_gl_trace_texture("sample", input, plane, texture);
            glActiveTexture(unit++);
            glBindTexture(GL_TEXTURE_2D, texture);
        }
    }
    float dither[4];
    txf_dither_draw(launch->seed, dither);
    glUseProgram(program->name);
    glUniform1fv(program->parameters, kernel->parameter_count, launch->parameters);
    glUniform1iv(program->page_starts, TXF_COUNT(starts), starts);
    glUniform4fv(program->dither, 1, dither);
    glUniform1i(program->dummy_test, ((const txf_gl *)kernel->device->state)->tests_for_dummy);
    return program;
}
