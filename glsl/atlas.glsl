// Where a cell lies in a field's textures. atlas.h describes the arrangement.
struct Atlas {
    ivec3 first; // the cell at texel (0, 0)
    ivec2 slice; // the size of one z slice
    int columns; // slices in a row
    vec2 size;   // of the whole texture
};

ivec2 texel_of(Atlas atlas, ivec3 cell) {
    ivec3 p = cell - atlas.first;
    int row = p.z / atlas.columns;
    return ivec2(p.z - row * atlas.columns, row) * atlas.slice + p.xy;
}
