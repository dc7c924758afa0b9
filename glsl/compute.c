// The compute back end: the same textures as the fragment back end, and threads that can share memory.
#include "core/device/bricks.h"
#include "glsl/field.h"
#include "glsl/glsl.h"
#include "glsl/program.h"

static bool suits(const txf_gl_capabilities *can, const char *renderer, txf_error *error) {
    return can->dialect == TXF_GLSL_430 ||
           txf_fail(error, TXF_NO_DEVICE,
                    "%s lacks OpenGL 4.3, which compute shaders need; try --backend fragment", renderer);
}

static int list(txf_adapter *adapters, txf_error *error) { return txf_gl_list(suits, adapters, error); }

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    return txf_gl_program_create(kernel, TXF_COMPUTE_STAGE, error);
}

static void dispatch(const txf_gl_program *program, txf_bricks bricks) {
    glUniform3iv(glGetUniformLocation(program->name, "box_lo"), 1, bricks.box.lo);
    glUniform3iv(glGetUniformLocation(program->name, "box_hi"), 1, bricks.box.hi);
    glUniform3iv(glGetUniformLocation(program->name, "brick_size"), 1, bricks.size);
    glDispatchCompute((GLuint)bricks.count[0], (GLuint)bricks.count[1], (GLuint)bricks.count[2]);
}

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    txf_gl *gl = txf_gl_enter(kernel->device);
    const txf_gl_field *output = launch->output->state;
    const txf_packing *packing = &launch->output->packing;
    txf_gl_program_use(kernel, launch);
    for (int plane = 0; plane < packing->planes; plane++)
        glBindImageTexture((GLuint)plane, output->textures[plane], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                           txf_gl_internal_format(packing, plane));
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        dispatch(kernel->state,
                 kernel->tile ? txf_bricks_for_tiles(box, TXF_GL_TILE_ROWS) : txf_bricks_for_gather(box));
    }
    // Unlike a draw, a store to an image is not ordered before what follows.
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
    txf_gl_submitted(gl);
    return txf_gl_check(gl, "dispatch", error);
}

const txf_backend txf_compute_backend = {
    .name = "compute",
    .tile_rows = TXF_GL_TILE_ROWS,
    .list = list,
    TXF_GL_SHARED_FUNCTIONS,
    .kernel_create = kernel_create,
    .kernel_run = kernel_run,
};
