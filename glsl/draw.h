// The fragment back end's loop over cells: one rectangle is rasterised for each z slice of a box.
#pragma once

#include "glsl/page_ranges.h"

enum { TXF_GL_BATCH = 512 };

// Cells of one slice, and the texel at which the first of them is drawn.
typedef struct txf_rectangle {
    txf_box cells;
    int texel[2];
} txf_rectangle;

typedef struct txf_batch {
    int count;
    txf_rectangle rectangles[TXF_GL_BATCH];
} txf_batch;

// Runs all passes of a range's kernel on the batch, into a page of a field packed like its output.
void txf_gl_draw(const txf_page_range *range, const txf_batch *batch, const txf_field *target, int page);

// Runs a kernel that reads its own output without a texture feedback loop. See feedback_copy.c.
txf_page_range_run txf_gl_draw_with_feedback_copy;

// Fails with TXF_NO_DEVICE if the driver runs another shader than the range's. See dummy_test.c.
txf_page_range_run txf_gl_test_for_dummy;
