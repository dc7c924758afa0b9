// Light that falls through a grid from above, a layer at a time. It gives shadows with no shadow map, and
// gives them in the air too.
#pragma once

#include <stdint.h>

#include "core/view/volume.h"

// The points of a box of a grid, as the texels of a 3D texture. The caller frees the texels.
typedef struct txf_texture {
    txf_box box;
    txf_bounds bounds;
    uint8_t (*texels)[4];
} txf_texture;

bool txf_texture_create(txf_texture *texture, const txf_grid *grid, txf_box box, txf_error *error);

// Towards the sun, for each layer that its light comes down.
#define TXF_SUN \
    { -1.0, 0.5, 1.0 }

typedef enum txf_light { TXF_SUNLIGHT = 1, TXF_SKYLIGHT = 2 } txf_light;

// Writes the share of a light that reaches each texel to the channel of its number. A texel with the value v
// in channel 0 lets `clear[v]` through.
bool txf_light_fall(txf_texture *texture, txf_light light, const float clear[256], txf_error *error);
