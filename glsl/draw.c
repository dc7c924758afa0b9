#include "glsl/draw.h"

#include "glsl/program.h"

enum { CORNERS = 6 }; // of two triangles

typedef struct vertex {
    float corner[4], position[2];
} vertex;

static vertex vertex_of(const txf_rectangle *rectangle, const txf_atlas *atlas, bool folded, int corner) {
    static const bool high[CORNERS][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    int units = folded ? rectangle->cells.lo[0] / TXF_GL_X_UNIT : 0;
    vertex v = {.corner = {(float)(-units * TXF_GL_X_UNIT), 0, (float)rectangle->cells.lo[2], (float)units}};
    for (int axis = 0; axis < 2; axis++) {
        int offset = high[corner][axis] * txf_box_size(rectangle->cells, axis);
        v.corner[axis] += (float)(rectangle->cells.lo[axis] + offset);
        int side = axis ? atlas->height : atlas->width;
        v.position[axis] = (float)(2.0 * (rectangle->texel[axis] + offset) / side - 1);
    }
    return v;
}

static void set_attribute(GLuint attribute, int floats, size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an offset into the buffer
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)offset);
    glEnableVertexAttribArray(attribute);
}

void txf_gl_draw(const txf_page_range *range, const txf_batch *batch, const txf_field *target, int page) {
    txf_gl *gl = txf_gl_enter(target->device);
    const txf_atlas *atlas = txf_gl_atlas(target);
    vertex vertices[TXF_GL_BATCH * CORNERS];
    int count = batch->count * CORNERS;
    bool folded = txf_gl_atlas(range->launch->output)->strips > 1;
    for (int i = 0; i < count; i++)
        vertices[i] = vertex_of(&batch->rectangles[i / CORNERS], atlas, folded, i % CORNERS);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
    set_attribute(TXF_GL_CORNER_ATTRIBUTE, 4, offsetof(vertex, corner));
    set_attribute(TXF_GL_POSITION_ATTRIBUTE, 2, offsetof(vertex, position));
    glViewport(0, 0, atlas->width, atlas->height);
    for (int pass = 0, passes = txf_gl_passes(&gl->caps, &target->packing); pass < passes; pass++) {
        txf_trace(target->device, "  pass    %d of %d\n", pass + 1, passes);
        txf_gl_program_use(range, pass);
        int targets = txf_gl_targets(&gl->caps, &target->packing, pass);
        for (int i = 0, plane = pass * gl->caps.draw_buffers; i < targets; i++, plane++)
            txf_gl_trace_texture("target", target, plane, txf_gl_page_of(target, page)->textures[plane]);
        txf_trace(target->device, "  draw    %d triangles\n", count / 3);
        glBindFramebuffer(GL_FRAMEBUFFER, txf_gl_page_of(target, page)->framebuffers[pass]);
        glDrawArrays(GL_TRIANGLES, 0, count);
        txf_gl_submitted(gl);
    }
}
