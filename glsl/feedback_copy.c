#include "glsl/feedback_copy.h"

#include "core/kernels/common/host.h"
#include "glsl/draw.h"
#include "glsl/field.h"

// As wide as a slice, and a 64th of the field: too little to count in the memory that a run is said to need.
static bool create_detour(txf_field *field, txf_error *error) {
    txf_gl_field *self = field->state;
    const txf_atlas *atlas = &self->atlas;
    int rows = txf_max(atlas->slice[1] * txf_box_size(atlas->extent, 2) / 64, 16);
    txf_layout layout = {.box = txf_box_of_size(atlas->slice[0], txf_min(rows, atlas->height), 1),
                         .channels = field->layout.channels,
                         .format = field->layout.format};
    if (!self->detour)
        self->detour = txf_field_named(txf_field_create(field->device, &layout, error), "detour");
    txf_kernel_options copy = {
        .name = "copy", .inputs = {self->detour}, .output = field, .parameter_bytes = sizeof(Factor)};
    if (self->detour && !self->copy_back) self->copy_back = txf_kernel_create(field->device, &copy, error);
    return self->copy_back != NULL;
}

// Rectangles stand side by side on shelves.
typedef struct trip {
    const txf_page_range *stretch;
    txf_box room;
    int x, shelf, next_shelf;
    txf_batch away, back;
} trip;

static void travel(trip *t) {
    txf_field *field = t->stretch->launch->output;
    const txf_gl_field *self = field->state;
    txf_launch copy = {.inputs = {self->detour}, .output = field, .parameters = &(Factor){1}};
    txf_gl_draw(t->stretch, &t->away, self->detour, 0);
    txf_gl_draw(&(txf_page_range){.kernel = self->copy_back, .launch = &copy}, &t->back, field,
                t->stretch->page);
    t->x = t->shelf = t->next_shelf = t->away.count = t->back.count = 0;
}

static void take_along(trip *t, txf_box cells) {
    int width = txf_box_size(cells, 0), height = txf_box_size(cells, 1);
    if (t->x + width > t->room.hi[0]) {
        t->x = 0;
        t->shelf = t->next_shelf;
    }
    if (t->shelf + height > t->room.hi[1] || t->away.count == TXF_GL_BATCH) travel(t);

    t->away.rectangles[t->away.count++] = (txf_rectangle){cells, {t->x, t->shelf}};
    txf_rectangle *back = &t->back.rectangles[t->back.count++];
    back->cells = (txf_box){{t->x, t->shelf, 0}, {t->x + width, t->shelf + height, 1}};
    txf_atlas_locate(txf_gl_atlas(t->stretch->launch->output), t->stretch->page, cells.lo, back->texel);
    t->x += width;
    t->next_shelf = txf_max(t->next_shelf, t->shelf + height);
}

bool txf_gl_draw_with_feedback_copy(const txf_page_range *stretch, txf_error *error) {
    txf_field *field = stretch->launch->output;
    if (!create_detour(field, error)) return false;
    trip t = {.stretch = stretch, .room = ((const txf_gl_field *)field->state)->detour->layout.box};
    for (int i = 0; i < stretch->region.count; i++) {
        txf_box box = stretch->region.boxes[i];
        for (int z = box.lo[2]; z < box.hi[2]; z++)
            for (int y = box.lo[1]; y < box.hi[1]; y += t.room.hi[1])
                take_along(&t, (txf_box){{box.lo[0], y, z},
                                         {box.hi[0], txf_min(y + t.room.hi[1], box.hi[1]), z + 1}});
    }
    travel(&t);
    return true;
}
