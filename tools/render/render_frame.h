// Renders one frame of a volume: builds the geometry on the host, draws it, and adds the legend.
#pragma once

#include "core/simulation/case_outputs.h"
#include "glsl/renderer.h"

// Reads the solids of a case into a city, which is still to be built.
bool txf_city_read_case(txf_city *city, const txf_case *c, txf_error *error);

// Gives a view the model's current wind, sources and probes, and the time as its subtitle.
void txf_view_annotate(txf_view *view, const txf_model *model, int64_t step);

// The renderer must hold the city of `frame`. `seconds` may be NULL, and gets the device's time.
txf_canvas *txf_render_frame(txf_renderer *renderer, const txf_view *view, const txf_frame *frame,
                             const txf_volume *volume, double *seconds, txf_error *error);

txf_draw_view txf_render_report_view;
