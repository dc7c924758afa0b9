#include "core/view/light.h"

#include <stdlib.h>

bool txf_texture_create(txf_texture *texture, const txf_grid *grid, txf_box box, txf_error *error) {
    *texture = (txf_texture){box, txf_grid_bounds(grid, box),
                             txf_allocate(txf_box_cells(box), sizeof *texture->texels, error)};
    return texture->texels != NULL;
}

// Light from the layer `above`, whose border is fully lit. Sunlight is directional, and skylight diffuse.
static float incident(txf_light light, const float *above, ptrdiff_t row) {
    return light == TXF_SUNLIGHT ? 0.5F * (above[-1] + above[row - 1])
                                 : 0.25F * (above[-1] + above[1] + above[-row] + above[row]);
}

bool txf_light_sweep(txf_texture *texture, txf_light kind, const float transmittance[256], txf_error *error) {
    txf_box box = txf_box_from(texture->box, texture->box.lo);
    const ptrdiff_t row = box.hi[0] + 2, area = row * (box.hi[1] + 2);
    float *layers = txf_allocate(2 * (size_t)area, sizeof *layers, error);
    if (!layers) return false;
    for (ptrdiff_t i = 0; i < 2 * area; i++) layers[i] = 1;
    for (int z = box.hi[2] - 1; z >= 0; z--) {
        const float *above = layers + z % 2 * area;
        float *below = layers + (1 - z % 2) * area;
        uint8_t(*texel)[4] = texture->texels + txf_box_index(box, (int[]){0, 0, z});
        for (int y = 0; y < box.hi[1]; y++)
            for (ptrdiff_t i = (y + 1) * row + 1; i < (y + 2) * row - 1; i++, texel++) {
                float fraction = incident(kind, above + i, row);
                (*texel)[kind] = (uint8_t)(255 * fraction + 0.5F);
                below[i] = fmaxf(fraction * transmittance[(*texel)[0]], 1e-6F); // subnormals are slow
            }
    }
    free(layers);
    return true;
}
