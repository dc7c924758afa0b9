// The fragment back end: GPGPU as it was done before there were compute APIs.
#include "glsl/draw.h"
#include "glsl/glsl.h"
#include "glsl/program.h"

static int list(txf_adapter *adapters, txf_error *error) { return txf_gl_list(NULL, adapters, error); }

static bool kernel_print(const txf_kernel *kernel, FILE *out, txf_error *error) {
    return txf_gl_program_print(kernel, TXF_VERTEX_STAGE, out, error) &&
           txf_gl_program_print(kernel, TXF_FRAGMENT_STAGE, out, error);
}

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    return txf_gl_program_create(kernel, TXF_FRAGMENT_STAGE, error);
}

static bool draw(const txf_page_range *range, txf_error *error) {
    // The driver's watchdog resets a GPU that spends seconds on one draw, and old GPUs are slow.
    enum { MAX_CELLS_PER_DRAW = 1 << 22 };
    const txf_field *output = range->launch->output;
    txf_batch batch;
    batch.count = 0;
    size_t cells = 0;
    for (int i = 0; i < range->region.count; i++)
        TXF_EACH_STRIP(box, txf_gl_atlas(output), range->region.boxes[i]) {
            for (int z = box.lo[2]; z < box.hi[2]; z++) {
                if (batch.count == TXF_GL_BATCH || cells >= MAX_CELLS_PER_DRAW) {
                    txf_gl_draw(range, &batch, output, range->page);
                    batch.count = 0;
                    cells = 0;
                }
                txf_rectangle *next = &batch.rectangles[batch.count++];
                next->cells = txf_box_slab(box, 2, z, z + 1);
                txf_atlas_locate(txf_gl_atlas(output), range->page, next->cells.lo, next->texel);
                cells += txf_box_cells(next->cells);
            }
        }
    txf_gl_draw(range, &batch, output, range->page);
    return true;
}

// Sampling the render target (a feedback loop) is undefined without a texture barrier. With several passes, a
// later one would also read what an earlier one wrote.
static bool draw_in_place(const txf_page_range *range, txf_error *error) {
    const txf_gl_capabilities *caps = &txf_gl_enter(range->kernel->device)->caps;
    if (!caps->texture_barrier || txf_gl_passes(caps, &range->kernel->output.packing) > 1)
        return txf_gl_draw_with_feedback_copy(range, error);
    caps->texture_barrier();
    return draw(range, error);
}

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    if (!kernel->has_run && txf_gl_enter(kernel->device)->caps.may_run_dummies &&
        !txf_gl_test_for_dummy(&(txf_page_range){kernel, launch, .region = launch->region}, error))
        return false;
    bool in_place = false;
    for (int i = 0; i < kernel->input_count; i++) in_place |= launch->inputs[i] == launch->output;
    if (!txf_each_page_range(kernel, launch, in_place ? draw_in_place : draw, error)) return false;
    txf_gl *gl = txf_gl_enter(kernel->device);
    return (gl->caps.is_remote && kernel->has_run) || txf_gl_check(gl, "draw", error); // or at the next read
}

const txf_backend txf_fragment_backend = {
    .name = "fragment",
    .list = list,
    .open = txf_gl_open,
    TXF_GL_SHARED_FUNCTIONS,
    .kernel_print = kernel_print,
    .kernel_create = kernel_create,
    .kernel_run = kernel_run,
};
