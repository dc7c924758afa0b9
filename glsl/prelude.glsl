// The kernel language in GLSL. For each input, shader.c writes a function INPUT_n(channel, position).

// Without this NVIDIA's compiler stops inlining in a large kernel, which then runs 17 times slower.
#ifndef GL_ES // browsers warn of it
#pragma optionNV(inline all)
#endif

#define FN
#define STRUCT(name) struct name
#define FLOAT(value) float(value)
#define INT(value) int(value)
#define rarely(cell, condition) (condition)
#define multiply_add(a, b, c) ((a) * (b) + (c))
#define leave(cell)
#define raised(x, y) pow(x, y)

float power_below(float value) {
#if __VERSION__ >= 330 || defined(GL_ES)
    return uintBitsToFloat(floatBitsToUint(value) & 0x7f800000u);
#else
    // The offset is more than the error of a logarithm, and less than the spacing of halves.
    return exp2(floor(log2(max(abs(value), 1e-36)) + 2e-4));
#endif
}

#include "glsl/atlas.glsl"

struct Cell {
    int x, y, z;
};

// Set if a random-access kernel loads from a page that is not bound. That page's launch computes the cell.
bool missed = false;

#if __VERSION__ < 130
// A texture coordinate as a sum of a term for each axis. Neighbouring loads share those terms, which keeps
// the flow's step within the 512 instructions of a Radeon X1000.
vec2 term(Atlas atlas, int x, int y, int z) { return vec2(texel_of(atlas, ivec3(x, y, z))) / atlas.size; }
#endif

// A load is a texture fetch, at an address that is the same in all the planes of a field.
#if __VERSION__ >= 130
#define Address ivec2
#define fetch(plane, address) texelFetch(plane, address, 0)
#else
#define Address vec2
#define fetch(plane, address) texture2D(plane, address)
#endif

Address address_of(Atlas atlas, ivec3 cell) {
    ivec3 place = place_in(atlas, cell);
#ifdef MAY_MISS
    missed = missed || place.z < 0 || place.z >= atlas.slices;
#endif
#if __VERSION__ >= 130
    return texel_of(atlas, place);
#else
    vec2 row = (term(atlas, 0, 0, place.z) + 0.5 / atlas.size) + term(atlas, 0, place.y, 0);
    return row + term(atlas, place.x, 0, 0);
#endif
}

float pick(vec4 texel, int channel) {
    return channel == 0 ? texel.r : channel == 1 ? texel.g : channel == 2 ? texel.b : texel.a;
}

// A texture of bytes is sampled as fractions of 255.
float as_byte(float fraction) { return floor(fraction * 255.0 + 0.5); }

ivec3 moved(Cell cell, int dx, int dy, int dz) { return ivec3(cell.x + dx, cell.y + dy, cell.z + dz); }

#define load(cell, field, channel, dx, dy, dz) field(channel, moved(cell, dx, dy, dz))

#include "glsl/result.glsl"
