#include "glsl/atlas.h"

#include <limits.h>

#include "core/cpu/language.h"
#include "core/kernels/common/wrap.h"

// 1 GiB of RGBA floats. Drivers refuse larger textures whose sides they would allow.
enum { MAX_TEXELS = 1 << 26 };

// Texture memory is tiled, and writing part of a tile costs a read-modify-write. So a field's interior cells
// start on an even row and column in every slice.
static void pad_slice(txf_atlas *atlas, const txf_layout *layout, int axis) {
    int own = txf_box_size(layout->box, axis), ghost = layout->box.lo[axis] - atlas->extent.lo[axis];
    int multiple = own < 16 ? 1 : 2, lead = txf_divide_up(ghost, multiple) * multiple;
    atlas->corner[axis] = layout->box.lo[axis] - lead;
    atlas->slice[axis] = txf_divide_up(lead + own + ghost, multiple) * multiple;
}

static void fold(txf_atlas *atlas, int texture_size) {
    int width = 1;
    while (2 * width <= texture_size) width *= 2;
    atlas->strips = txf_divide_up(atlas->slice[0], width);
    atlas->slice[0] = width;
    atlas->slice[1] = (int)fmin((double)atlas->slice[1] * atlas->strips, INT_MAX);
}

txf_atlas txf_atlas_arrange(const txf_gl_capabilities *caps, const txf_layout *layout) {
    txf_atlas atlas = {.extent = txf_layout_extent(layout), .strips = 1, .columns = 1};
    for (int axis = 0; axis < 3; axis++) atlas.period[axis] = txf_layout_period(layout, axis);
    for (int axis = 0; axis < 2; axis++) pad_slice(&atlas, layout, axis);
    if (atlas.slice[0] > caps->texture_size) fold(&atlas, caps->texture_size);
    if (atlas.slice[1] > caps->texture_size) return atlas;
    int max_columns = 1, max_rows = caps->texture_size / atlas.slice[1];
    while (2 * max_columns * atlas.slice[0] <= caps->texture_size) max_columns *= 2;
    int capacity = txf_min(max_columns * max_rows, MAX_TEXELS / atlas.slice[0] / atlas.slice[1]);
    int slices = txf_box_size(atlas.extent, 2);
    atlas.overlap = slices > capacity ? layout->ghost : 0;
    if (capacity <= 2 * atlas.overlap) return atlas;
    atlas.pages = txf_divide_up(slices, capacity - 2 * atlas.overlap);
    atlas.depth = txf_divide_up(slices, atlas.pages);

    // The fewer the columns, the less of the last row is wasted.
    while (atlas.columns * max_rows < txf_atlas_slices(&atlas)) atlas.columns *= 2;
    atlas.width = atlas.columns * atlas.slice[0];
    atlas.height = txf_divide_up(txf_atlas_slices(&atlas), atlas.columns) * atlas.slice[1];
    return atlas;
}

txf_packing txf_atlas_pack(const txf_gl_capabilities *caps, const txf_layout *layout) {
    txf_atlas atlas = txf_atlas_arrange(caps, layout);
    double texels = atlas.pages ? (double)atlas.pages * atlas.width * atlas.height : (double)INFINITY;
    txf_packing packing =
        txf_packing_make(layout->channels, layout->format, 4, caps->narrow_textures, texels);
    packing.is_paged = atlas.pages > 1;
    return packing;
}

int txf_atlas_owner(const txf_atlas *atlas, int z) {
    return txf_min(txf_max(z - atlas->extent.lo[2], 0) / atlas->depth, atlas->pages - 1);
}

int txf_atlas_page_end(const txf_atlas *atlas, int z) {
    int next = txf_atlas_owner(atlas, z) + 1;
    return next < atlas->pages ? txf_atlas_first(atlas, next) + atlas->overlap : INT_MAX;
}

txf_box txf_atlas_strip(const txf_atlas *atlas, txf_box box, int x) {
    int end = x + atlas->slice[0] - (x - atlas->corner[0]) % atlas->slice[0];
    return txf_box_slab(box, 0, x, txf_min(end, box.hi[0]));
}

bool txf_atlas_locate(const txf_atlas *atlas, int page, const int cell[3], int texel[2]) {
    int slice = wrapped(cell[2] - txf_atlas_first(atlas, page), atlas->period[2]);
    int x = cell[0] - atlas->corner[0], strip = x / atlas->slice[0];
    int y = cell[1] - atlas->corner[1] + strip * (atlas->slice[1] / atlas->strips);
    texel[0] = slice % atlas->columns * atlas->slice[0] + x % atlas->slice[0];
    texel[1] = slice / atlas->columns * atlas->slice[1] + y;
    return slice >= 0 && slice < txf_atlas_slices(atlas);
}
