// The vertex shader of the fragment back end. Each z slice of a box is drawn as a rectangle, and the
// rasterizer, which visits every pixel in it, is the loop over its cells.
#if __VERSION__ < 130
#define in attribute
#define out varying
#endif

in vec4 corner;   // in cells; w has the large part of x, in a folded field
in vec2 position; // in the target, from -1 to 1
out vec4 middle;

void main() {
    middle = corner + vec4(0.0, 0.0, 0.5, 0.5);
    gl_Position = vec4(position, 0.0, 1.0);
}
