// The vertex shader of the fragment back end. Each z slice of a box is drawn as a rectangle, and the
// rasterizer, which visits every pixel in it, is the loop over its cells.
#if __VERSION__ < 130
#define in attribute
#define out varying
#endif

in vec3 corner; // in cells
out vec3 place;

void main() {
    place = corner - vec3(output_atlas.first) + vec3(0.0, 0.0, 0.5);
    vec2 texel = vec2(texel_of(output_atlas, ivec3(corner)));
    gl_Position = vec4(2.0 * texel / output_atlas.size - 1.0, 0.0, 1.0);
}
