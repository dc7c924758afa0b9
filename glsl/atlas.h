// A 3D field in 2D textures. Its z slices, ghosts included, lie side by side like the pictures on a contact
// sheet, and each texture holds four of its channels as red, green, blue and alpha.
//
// A field with too many slices for one sheet has several pages. Each page owns a slab of slices, and also
// holds copies of those around it, as deep as the ghosts. So one page has all that a cell of its own may
// load.
#pragma once

#include "core/device/backend.h"
#include "glsl/capabilities.h"

typedef struct txf_atlas {
    txf_box extent;
    int period[3];           // as txf_layout_period gives them
    int corner[2], slice[2]; // the cell at a slice's first texel, and the slice's size with its padding
    int columns;             // slices in a row: a power of two, which a shader can divide by exactly
    int width, height;       // of every page
    int pages;               // 0 if the textures are too small for any arrangement
    int depth, overlap;      // the slices that a page owns, and the copies on each side of them
} txf_atlas;

txf_atlas txf_atlas_arrange(const txf_gl_capabilities *can, const txf_layout *layout);

txf_packing txf_atlas_pack(const txf_gl_capabilities *can, const txf_layout *layout);

static inline int txf_atlas_slices(const txf_atlas *atlas) { return atlas->depth + 2 * atlas->overlap; }

// The z of a page's first slice, before it is wrapped.
static inline int txf_atlas_first(const txf_atlas *atlas, int page) {
    return atlas->extent.lo[2] + page * atlas->depth - atlas->overlap;
}

// The page that owns a slice, or the nearest one.
int txf_atlas_owner(const txf_atlas *atlas, int z);

// The first slice after z that has another owner; INT_MAX if none has.
int txf_atlas_turn(const txf_atlas *atlas, int z);

// Where a cell lies in a page's textures; false if the page does not hold it. texel_of in atlas.glsl is the
// shaders' side of this.
bool txf_atlas_locate(const txf_atlas *atlas, int page, const int cell[3], int texel[2]);
