// Drawing is the fragment back end's loop: a rectangle of pixels for each slice of a box.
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

// Runs a stretch's kernel on the batch's cells, in as many passes as it takes, into one page of a field with
// the planes of its output.
void txf_gl_draw(const txf_page_range *stretch, const txf_batch *batch, const txf_field *target, int page);
