// Addressing in a texture atlas: from a cell to its texel in a page. atlas.h describes the layout.
#include "core/kernels/common/wrap.h"

struct Atlas {
    ivec3 first;  // the cell at texel (0, 0)
    ivec3 period; // 0 along an axis that does not wrap
    ivec2 slice;  // the size of one z slice
    int slices, columns;
    vec2 size; // of the whole texture
};

// The z of the first slice in the pages that are bound: the inputs', and then the output's.
uniform int page_starts[5];

ivec3 place_in(Atlas atlas, ivec3 cell) {
    ivec3 p = cell - atlas.first;
    return ivec3(wrapped(p.x, atlas.period.x), wrapped(p.y, atlas.period.y), wrapped(p.z, atlas.period.z));
}

ivec2 texel_of(Atlas atlas, ivec3 place) {
#if __VERSION__ >= 130
    int row = int(uint(place.z) / uint(atlas.columns)); // a shift, which a sign would complicate
#else
    int row = place.z / atlas.columns;
#endif
    return ivec2(place.z - row * atlas.columns, row) * atlas.slice + place.xy;
}
