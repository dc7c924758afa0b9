// The kernel language in GLSL. For each input, shader.c writes a function INPUT_n(channel, position).
#include "glsl/atlas.glsl"

#define FN
#define STRUCT(name) struct name
#define FLOAT(value) float(value)
#define INT(value) int(value)
#define square_root sqrt
#define absolute abs
#define round_down floor

struct Cell {
    int x, y, z;
};

// Reading an array is sampling a texture.
vec4 fetch(sampler2D plane, Atlas atlas, ivec3 cell) {
#if __VERSION__ >= 130
    return texelFetch(plane, texel_of(atlas, cell), 0);
#else
    return texture2D(plane, (vec2(texel_of(atlas, cell)) + 0.5) / atlas.size);
#endif
}

float pick(vec4 texel, int channel) {
    return channel == 0 ? texel.r : channel == 1 ? texel.g : channel == 2 ? texel.b : texel.a;
}

// A texture of bytes is sampled as fractions of 255.
float as_byte(float fraction) { return floor(fraction * 255.0 + 0.5); }

ivec3 moved(Cell cell, int dx, int dy, int dz) { return ivec3(cell.x + dx, cell.y + dy, cell.z + dz); }

#define load(cell, field, channel, dx, dy, dz) field(channel, moved(cell, dx, dy, dz))

// Stores collect here, and leave as whole texels.
float result[4 * PLANES];

void store(Cell cell, int channel, float value) { result[channel] = value; }

vec4 result_texel(int plane) {
    return OUTPUT_SCALE *
           vec4(result[4 * plane], result[4 * plane + 1], result[4 * plane + 2], result[4 * plane + 3]);
}

void clear_spare_channels() {
    for (int i = CHANNELS; i < 4 * PLANES; i++) result[i] = 0.0;
}
