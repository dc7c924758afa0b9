// The fragment back end: GPGPU as it was done before there were compute APIs.
#include <stdlib.h>

#include "core/kernels/host.h"
#include "glsl/field.h"
#include "glsl/glsl.h"
#include "glsl/program.h"

static bool suits(const txf_gl_capabilities *can, const char *renderer, txf_error *error) {
    if (!can->float_targets)
        return txf_fail(error, TXF_NO_DEVICE, "%s cannot draw into float textures", renderer);
    if (can->draw_buffers < TXF_GL_MAX_PLANES)
        return txf_fail(error, TXF_NO_DEVICE, "%s draws into %d textures at once, and %d are needed",
                        renderer, can->draw_buffers, TXF_GL_MAX_PLANES);
    return true;
}

static int list(txf_adapter *adapters, txf_error *error) { return txf_gl_list(suits, adapters, error); }

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    return txf_gl_program_create(kernel, TXF_FRAGMENT_STAGE, error);
}

// Desktop drivers reset a GPU that spends seconds on one draw, and old GPUs are slow, so a draw has a limit
// of cells.
enum { CORNERS = 6, BATCH = 1024, CELLS_AT_ONCE = 1 << 22 };

// Rectangles that wait to be drawn together, each as two triangles.
typedef struct batch {
    float corners[BATCH][CORNERS][3];
    int rectangles;
    size_t cells;
} batch;

static void flush(txf_gl *gl, batch *waiting) {
    if (!waiting->rectangles) return;
    glBufferData(GL_ARRAY_BUFFER, waiting->rectangles * (GLsizeiptr)sizeof waiting->corners[0],
                 waiting->corners, GL_STREAM_DRAW);
    glVertexAttribPointer(TXF_GL_CORNER_ATTRIBUTE, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(TXF_GL_CORNER_ATTRIBUTE);
    glDrawArrays(GL_TRIANGLES, 0, waiting->rectangles * CORNERS);
    txf_gl_submitted(gl);
    waiting->rectangles = 0;
    waiting->cells = 0;
}

static void add_slice(txf_gl *gl, batch *waiting, txf_box box, int z) {
    static const bool high[CORNERS][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < CORNERS; i++) {
        float *corner = waiting->corners[waiting->rectangles][i];
        for (int axis = 0; axis < 2; axis++) corner[axis] = (float)(high[i][axis] ? box.hi : box.lo)[axis];
        corner[2] = (float)z;
    }
    waiting->cells += txf_box_cells(txf_box_slab(box, 2, z, z + 1));
    if (++waiting->rectangles == BATCH || waiting->cells >= CELLS_AT_ONCE) flush(gl, waiting);
}

static bool draw(txf_gl *gl, const txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    const txf_gl_field *output = launch->output->state;
    txf_gl_program_use(kernel, launch);
    glBindFramebuffer(GL_FRAMEBUFFER, output->framebuffer);
    glViewport(0, 0, output->atlas.width, output->atlas.height);
    batch waiting;
    waiting.rectangles = 0;
    waiting.cells = 0;
    for (int i = 0; i < launch->region.count; i++) {
        txf_box box = launch->region.boxes[i];
        for (int z = box.lo[2]; z < box.hi[2]; z++) add_slice(gl, &waiting, box, z);
    }
    flush(gl, &waiting);
    return txf_gl_check(gl, "draw", error);
}

// Draws into a second field, and copies the region back.
static bool draw_by_detour(txf_gl *gl, const txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    txf_field *field = launch->output;
    txf_gl_field *self = field->state;
    if (!self->detour) self->detour = txf_field_create(field->device, &field->layout, error);
    txf_kernel_options copy = {
        .name = "copy", .inputs = {field}, .output = field, .parameter_bytes = sizeof(Gain)};
    if (!self->detour) return false;
    if (!self->copy_back) self->copy_back = txf_kernel_create(field->device, &copy, error);
    if (!self->copy_back) return false;

    txf_launch away = *launch;
    away.output = self->detour;
    txf_launch back = {
        .inputs = {self->detour}, .output = field, .region = launch->region, .parameters = &(Gain){1}};
    return draw(gl, kernel, &away, error) && draw(gl, self->copy_back, &back, error);
}

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    txf_gl *gl = txf_gl_enter(kernel->device);
    bool reads_output = false;
    for (int i = 0; i < kernel->input_count; i++) reads_output |= launch->inputs[i] == launch->output;
    if (!reads_output) return draw(gl, kernel, launch, error);

    // Sampling the texture that is being drawn to is undefined, unless a barrier has emptied the caches.
    if (!gl->can.texture_barrier) return draw_by_detour(gl, kernel, launch, error);
    gl->can.texture_barrier();
    return draw(gl, kernel, launch, error);
}

const txf_backend txf_fragment_backend = {
    .name = "fragment",
    .list = list,
    TXF_GL_SHARED_FUNCTIONS,
    .kernel_create = kernel_create,
    .kernel_run = kernel_run,
};
