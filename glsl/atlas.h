// Texture atlas: a 3D field in 2D textures (a flat 3D texture). Its z slices, ghost cells included, lie side
// by side in a grid, and each texture holds four channels as RGBA.
//
// A field with too many slices for one texture has several pages. Each page owns a slab of slices, and holds
// copies of the adjacent ones to the ghost depth, so all loads for one cell come from one page.
//
// A slice that is wider than a texture is folded: cut into strips, which lie one above the other.
#pragma once

#include "core/device/backend.h"
#include "glsl/capabilities.h"

// The rasterizer cannot interpolate a large x exactly, so a folded field's vertices count these units apart.
enum { TXF_GL_X_UNIT = 4096 };

typedef struct txf_atlas {
    txf_box extent;
    int period[3];           // as txf_layout_period gives them
    int corner[2], slice[2]; // the cell at a slice's first texel, and the slice's size with its padding
    int strips;              // of a slice: 1 unless it is folded, and then its width is a power of two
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

// The part of a box from x on that lies in one strip.
txf_box txf_atlas_strip(const txf_atlas *atlas, txf_box box, int x);

#define TXF_EACH_STRIP(strip, atlas, box)                                                \
    for (txf_box strip = txf_atlas_strip(atlas, box, (box).lo[0]); txf_box_cells(strip); \
         (strip) = txf_atlas_strip(atlas, box, (strip).hi[0]))

// A cell's texel in a page; false if the page does not hold it. Mirrors texel_of in atlas.glsl.
bool txf_atlas_locate(const txf_atlas *atlas, int page, const int cell[3], int texel[2]);
