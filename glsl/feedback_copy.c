// Feedback copy: runs a kernel that reads its own output, where a draw may not sample its render target. The
// rectangles are packed into a small scratch field, drawn there and copied back, one batch at a time.
#include "core/kernels/common/host.h"
#include "glsl/draw.h"
#include "glsl/field.h"

// As wide as a slice, and 1/64 of the field: small enough to leave out of a run's memory estimate.
static bool create_scratch(txf_field *field, txf_error *error) {
    txf_gl_field *self = field->state;
    const txf_atlas *atlas = &self->atlas;
    int rows = txf_max(atlas->slice[1] * txf_box_size(atlas->extent, 2) / 64, 16);
    txf_layout layout = {.box = txf_box_of_size(atlas->slice[0], txf_min(rows, atlas->height), 1),
                         .channels = field->layout.channels,
                         .format = field->layout.format};
    if (!self->scratch)
        self->scratch = txf_field_named(txf_field_create(field->device, &layout, error), "feedback copy");
    txf_kernel_options copy = {
        .name = "copy", .inputs = {self->scratch}, .output = field, .parameter_bytes = sizeof(Factor)};
    if (self->scratch && !self->copy_back) self->copy_back = txf_kernel_create(field->device, &copy, error);
    return self->copy_back != NULL;
}

// Shelf packing: rectangles are placed left to right in rows.
typedef struct packer {
    const txf_page_range *range;
    txf_box bounds;
    int x, shelf, next_shelf;
    txf_batch to_scratch, back;
} packer;

static void flush(packer *p) {
    txf_field *field = p->range->launch->output;
    const txf_gl_field *self = field->state;
    txf_launch copy = {.inputs = {self->scratch}, .output = field, .parameters = &(Factor){1}};
    txf_gl_draw(p->range, &p->to_scratch, self->scratch, 0);
    txf_gl_draw(&(txf_page_range){self->copy_back, .launch = &copy}, &p->back, field, p->range->page);
    p->x = p->shelf = p->next_shelf = p->to_scratch.count = p->back.count = 0;
}

static void add_rectangle(packer *p, txf_box cells) {
    int width = txf_box_size(cells, 0), height = txf_box_size(cells, 1);
    if (p->x + width > p->bounds.hi[0]) {
        p->x = 0;
        p->shelf = p->next_shelf;
    }
    if (p->shelf + height > p->bounds.hi[1] || p->to_scratch.count == TXF_GL_BATCH) flush(p);
    p->to_scratch.rectangles[p->to_scratch.count++] = (txf_rectangle){cells, {p->x, p->shelf}};
    txf_rectangle *back = &p->back.rectangles[p->back.count++];
    back->cells = (txf_box){{p->x, p->shelf, 0}, {p->x + width, p->shelf + height, 1}};
    txf_atlas_locate(txf_gl_atlas(p->range->launch->output), p->range->page, cells.lo, back->texel);
    p->x += width;
    p->next_shelf = txf_max(p->next_shelf, p->shelf + height);
}

bool txf_gl_draw_with_feedback_copy(const txf_page_range *range, txf_error *error) {
    txf_field *field = range->launch->output;
    if (!create_scratch(field, error)) return false;
    packer p = {.range = range, .bounds = ((const txf_gl_field *)field->state)->scratch->layout.box};
    for (int i = 0; i < range->region.count; i++)
        TXF_EACH_STRIP(b, txf_gl_atlas(field), range->region.boxes[i]) {
            for (int z = b.lo[2]; z < b.hi[2]; z++)
                for (int y = b.lo[1], rows = p.bounds.hi[1]; y < b.hi[1]; y += rows)
                    add_rectangle(&p,
                                  (txf_box){{b.lo[0], y, z}, {b.hi[0], txf_min(y + rows, b.hi[1]), z + 1}});
        }
    flush(&p);
    return true;
}
