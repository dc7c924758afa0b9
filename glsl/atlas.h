// A 3D field in 2D textures. Its z slices, ghosts included, lie side by side like the pictures on a contact
// sheet, and each texture holds four of its channels as red, green, blue and alpha.
#pragma once

#include "core/device/backend.h"
#include "glsl/capabilities.h"

typedef struct txf_atlas {
    txf_box extent;
    int columns; // slices in a row: a power of two, which a shader can divide by exactly
    int width, height;
} txf_atlas;

// With as few columns as the largest texture allows, which wastes the least. If no arrangement fits, the
// result exceeds that size.
txf_atlas txf_atlas_arrange(const txf_gl_capabilities *can, const txf_layout *layout);

txf_packing txf_atlas_pack(const txf_gl_capabilities *can, const txf_layout *layout);

// Where a cell lies in each texture. texel_of in atlas.glsl is the shaders' side of this.
void txf_atlas_locate(const txf_atlas *atlas, int x, int y, int z, int texel[2]);
