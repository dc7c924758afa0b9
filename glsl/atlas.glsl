// Addressing in a texture atlas: from a cell to its texel in a page. atlas.h describes the layout.
#include "core/kernels/common/wrap.h"

struct Atlas {
    ivec3 first;  // the cell at texel (0, 0)
    ivec3 period; // 0 along an axis that does not wrap
    ivec2 slice;  // the size of one z slice
    int strips, slices, columns;
    vec2 size; // of the whole texture
};

// The z of the first slice in the pages that are bound: the inputs', and then the output's.
uniform int page_starts[5];

ivec3 place_in(Atlas atlas, ivec3 cell) {
    return ivec3(wrapped(cell.x - atlas.first.x, atlas.period.x),
                 wrapped(cell.y - atlas.first.y, atlas.period.y),
                 wrapped(cell.z - atlas.first.z, atlas.period.z));
}

int shifted(int place, int power_of_two) {
#if __VERSION__ >= 130
    return int(uint(place) / uint(power_of_two)); // a shift, which a sign would complicate
#else
    return place / power_of_two;
#endif
}

ivec2 texel_of(Atlas atlas, ivec3 place) {
    int row = shifted(place.z, atlas.columns), strip = atlas.strips > 1 ? shifted(place.x, atlas.slice.x) : 0;
    return ivec2(place.z - row * atlas.columns, row) * atlas.slice + place.xy +
           strip * ivec2(-atlas.slice.x, atlas.slice.y / atlas.strips);
}
