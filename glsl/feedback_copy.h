// Running a kernel that reads its own output, where a draw may not sample the texture that it writes. Its
// rectangles are packed into a small field, drawn there, and copied back, a field's worth at a time.
#pragma once

#include "glsl/page_ranges.h"

txf_page_range_run txf_gl_draw_with_feedback_copy;
