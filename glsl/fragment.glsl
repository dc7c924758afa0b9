// Runs a kernel as a fragment shader: a pixel is a cell, and its colours in the render targets are its
// channels. With too few draw buffers it runs in passes, each writing TARGETS planes from FIRST_PLANE on.
#if __VERSION__ < 130
varying vec4 middle;
#define targets gl_FragData
uniform bool dummy_test; // see dummy_test.c
#else
in vec4 middle; // of this cell: interpolated between the rectangle's corners
layout(location = 0) out vec4 targets[TARGETS];
const bool dummy_test = false;
#endif

void main() {
    ivec4 p = ivec4(floor(middle));
#ifdef X_UNIT
    p.x += X_UNIT * p.w;
#endif
    Cell cell = Cell(p.x, p.y, p.z);
    kernel(cell, given_parameters());
#ifdef MAY_MISS
    if (missed && !dummy_test) discard;
#endif
    finish_result(cell);
    if (dummy_test) result[4 * FIRST_PLANE] = 1.0;
#define EMIT(target) targets[target] = result_texel(FIRST_PLANE + target)
    EACH_TARGET(EMIT);
}
