// Making a finished picture of a volume: the host's work before the renderer's, and after it.
#pragma once

#include "core/scene/scene.h"
#include "glsl/renderer.h"

// The city of a case, read but not built.
bool txf_studio_read_city(txf_city *city, const txf_case *c, txf_error *error);

// Gives a view the scene's wind, sources and probes as they are now, and the time as its subtitle.
void txf_studio_annotate(txf_view *view, const txf_scene *scene, int64_t step);

// The renderer has the city of that frame. `seconds` may be NULL, and gets the time that the device took.
txf_canvas *txf_studio_shoot(txf_renderer *renderer, const txf_view *view, const txf_frame *frame,
                             const txf_volume *volume, double *seconds, txf_error *error);
