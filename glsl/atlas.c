#include "glsl/atlas.h"

#include <math.h>

txf_atlas txf_atlas_arrange(const txf_gl_capabilities *can, const txf_layout *layout) {
    txf_box extent = txf_layout_extent(layout);
    int slices = txf_box_size(extent, 2),
        most_rows = txf_max(can->texture_size / (extent.hi[1] - extent.lo[1]), 1);
    txf_atlas atlas = {.extent = extent, .columns = 1, .width = txf_box_size(extent, 0)};
    while (txf_divide_up(slices, atlas.columns) > most_rows && atlas.width <= can->texture_size) {
        atlas.columns *= 2;
        atlas.width *= 2;
    }
    atlas.height = txf_min(txf_divide_up(slices, atlas.columns), most_rows) * txf_box_size(extent, 1);
    return atlas;
}

txf_packing txf_atlas_pack(const txf_gl_capabilities *can, const txf_layout *layout) {
    txf_atlas atlas = txf_atlas_arrange(can, layout);
    bool fits = txf_max(atlas.width, atlas.height) <= can->texture_size;
    double texels = fits ? (double)atlas.width * atlas.height : (double)INFINITY;
    return txf_packing_make(layout->channels, layout->format, 4, can->narrow_textures, texels);
}

void txf_atlas_locate(const txf_atlas *atlas, int x, int y, int z, int texel[2]) {
    const int *lo = atlas->extent.lo;
    texel[0] = (z - lo[2]) % atlas->columns * txf_box_size(atlas->extent, 0) + x - lo[0];
    texel[1] = (z - lo[2]) / atlas->columns * txf_box_size(atlas->extent, 1) + y - lo[1];
}
