// A panel: one channel of a flat array, coloured for the page. site/types.d.ts has its JSON.
#pragma once

#include <jansson.h>

#include "core/base/pool.h"
#include "core/plot/channel_picture.h"

// Its arrays live in the pool that it was made from, and have their rows from the top.
typedef struct txf_panel {
    int width, height;
    float *values;
    uint8_t (*pixels)[4]; // RGBA
    txf_scale scale;
} txf_panel;

// With a NULL scale it gets one that spans its values. An array with a side over `max_side` is thinned.
txf_panel txf_panel_make(txf_pool *pool, const txf_channel_picture *image, int channel,
                         const txf_scale *scale, int max_side, txf_error *error);

void txf_panel_paint(const txf_panel *panel, size_t pixel, txf_colour colour);

// The arrays are given as their addresses in the module's memory.
json_t *txf_panel_describe(const txf_panel *panel, const char *label);
