// Runs a kernel as a fragment shader: a pixel is a cell, and its colours in all the targets are the channels.
#if __VERSION__ < 130
varying vec3 place;
#define targets gl_FragData
#else
in vec3 place; // interpolated between the rectangle's corners, to the middle of this cell
layout(location = 0) out vec4 targets[PLANES];
#endif

void main() {
    ivec3 p = output_atlas.first + ivec3(place);
    kernel(Cell(p.x, p.y, p.z), given_parameters());
    clear_spare_channels();
#define EMIT(plane) targets[plane] = result_texel(plane)
    EACH_PLANE(EMIT);
}
