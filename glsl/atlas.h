// Texture atlas: a 3D field in 2D textures (a flat 3D texture). Its z slices, ghost cells included, lie side
// by side in a grid, and each texture holds four channels as RGBA.
//
// A field with too many slices for one texture has several pages. Each page owns a slab of slices, and holds
// copies of the adjacent ones to the ghost depth, so all loads for one cell come from one page.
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

txf_atlas txf_atlas_arrange(const txf_gl_capabilities *caps, const txf_layout *layout);
txf_packing txf_atlas_pack(const txf_gl_capabilities *caps, const txf_layout *layout);

static inline int txf_atlas_slices(const txf_atlas *atlas) { return atlas->depth + 2 * atlas->overlap; }

// The z of a page's first slice, before it is wrapped.
static inline int txf_atlas_first(const txf_atlas *atlas, int page) {
    return atlas->extent.lo[2] + page * atlas->depth - atlas->overlap;
}

// The page that owns a slice, or the nearest one.
int txf_atlas_owner(const txf_atlas *atlas, int z);

// The first slice after z that has another owner; INT_MAX if none has.
int txf_atlas_page_end(const txf_atlas *atlas, int z);

// A cell's texel in a page; false if the page does not hold it. Mirrors texel_of in atlas.glsl.
bool txf_atlas_locate(const txf_atlas *atlas, int page, const int cell[3], int texel[2]);
