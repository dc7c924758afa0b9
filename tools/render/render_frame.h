// Making a finished picture of a volume: the host's work before the renderer's, and after it.
#pragma once

#include "core/simulation/case_outputs.h"
#include "glsl/renderer.h"

// The city of a case, read but not built.
bool txf_city_read_case(txf_city *city, const txf_case *c, txf_error *error);

// Gives a view the scene's wind, sources and probes as they are now, and the time as its subtitle.
void txf_view_annotate(txf_view *view, const txf_model *model, int64_t step);

// The renderer has the city of that frame. `seconds` may be NULL, and gets the time that the device took.
txf_canvas *txf_render_frame(txf_renderer *renderer, const txf_view *view, const txf_frame *frame,
                             const txf_volume *volume, double *seconds, txf_error *error);

txf_draw_view txf_render_report_view;
