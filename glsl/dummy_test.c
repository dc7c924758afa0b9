// A driver may link a shader that is too long for its GPU, and then run a dummy in its place. So each
// kernel's first draw is of one pixel, with a switch set that makes the real shader give 1.
#include "glsl/draw.h"
#include "glsl/field.h"
#include "glsl/shader.h"

bool txf_gl_test_for_dummy(const txf_page_range *range, txf_error *error) {
    const txf_field *output = range->launch->output;
    txf_gl *gl = txf_gl_enter(output->device);
    txf_layout layout = {txf_box_of_size(1, 1, 1), .channels = output->layout.channels,
                         .format = output->layout.format};
    txf_field *pixel = txf_field_named(txf_field_create(output->device, &layout, error), "dummy test");
    float values[TXF_MAX_CHANNELS] = {0};
    if (pixel && txf_field_fill(pixel, 0, error)) {
        txf_batch batch = {1, {{.cells = txf_box_of_cell(range->region.boxes[0].lo)}}};
        gl->tests_for_dummy = true;
        txf_gl_draw(range, &batch, pixel, 0);
        gl->tests_for_dummy = false;
        txf_field_read(pixel, layout.box, values, error);
    }
    txf_field_destroy(pixel);
    for (int channel = 0; channel < layout.channels;
         channel += 4 * gl->caps.draw_buffers) // the first of each pass
        if (values[channel] < 1)
            return txf_fail(
                error, TXF_NO_DEVICE,
                "%s does not run the kernel %s, which is probably too long for it; use --backend cpu",
                output->device->adapter.name, range->kernel->variant);
    return !error->status;
}
