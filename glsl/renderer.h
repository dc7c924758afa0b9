// Renders a city and its plume, needing no more of OpenGL than the fragment back end does. A renderer has its
// own context, so it serves a run on any back end, and belongs to the thread that created it.
#pragma once

#include "core/view/view.h"

typedef struct txf_renderer txf_renderer;

// `device` is as --device takes it, or NULL for the best.
txf_renderer *txf_renderer_create(const char *device, txf_error *error);
void txf_renderer_destroy(txf_renderer *renderer); // accepts NULL

// The maximum side of a 3D texture, and so of a grid.
int txf_renderer_longest_side(const txf_renderer *renderer);

// The city has been built, and outlives its use.
bool txf_renderer_set_city(txf_renderer *renderer, const txf_city *city, txf_error *error);

// The host's data for one frame.
typedef struct txf_render_input {
    const txf_view *view;
    const txf_cloud *cloud;
    const txf_surfaces *surfaces; // besides the city's
} txf_render_input;

// Writes red, green, blue and the cloud's opacity for each sample, in rows from the bottom.
bool txf_renderer_draw(txf_renderer *self, const txf_render_input *input, uint8_t *rgba, txf_error *error);
