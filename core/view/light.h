// Light propagation down a grid, layer by layer. It gives shadows without a shadow map, in the air too.
#pragma once

#include "core/view/volume.h"

// The points of a box of a grid, as the texels of a 3D texture. The caller frees the texels.
typedef struct txf_texture {
    txf_box box;
    txf_bounds bounds;
    uint8_t (*texels)[4];
} txf_texture;

bool txf_texture_create(txf_texture *texture, const txf_grid *grid, txf_box box, txf_error *error);

// The direction to the sun, scaled to a rise of one layer.
#define TXF_SUN \
    { -1.0, 0.5, 1.0 }

typedef enum txf_light { TXF_SUNLIGHT = 1, TXF_SKYLIGHT = 2 } txf_light;

// Writes the fraction of light reaching each texel to channel `kind`. Channel 0 indexes `transmittance`.
bool txf_light_sweep(txf_texture *texture, txf_light kind, const float transmittance[256], txf_error *error);
