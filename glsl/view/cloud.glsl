// The second pass: volume rendering by front-to-back ray marching, up to the surface that the first pass drew
// at the pixel. The pixel's alpha is the cloud's opacity.
#include "glsl/view/common.glsl"

varying vec2 point; // in the picture, from -1 to 1

#ifdef VERTEX

attribute vec3 position;

void main() {
    point = position.xy;
    gl_Position = vec4(position, 1.0);
}

#else

uniform sampler2D surfaces, depths, palette;
uniform float cloud_step, extinction;

const int MAX_STEPS = 1024;

// Interleaved gradient noise (Jimenez 2014) offsets each ray, which hides the banding of the steps.
float jitter() { return fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))); }

float surface_depth(vec2 texel) {
    float stored = at_2d(depths, texel).r;
    return range.x * range.y / (range.y - stored * (range.y - range.x));
}

void main() {
    vec2 texel = 0.5 + 0.5 * point;
    vec3 ray = forward + point.x * spread.x * right + point.y * spread.y * up; // one unit of depth long
    ray += 1e-7 * vec3(equal(ray, vec3(0.0)));
    vec3 a = (cloud_lo - eye) / ray, b = (cloud_hi - eye) / ray, nearer = min(a, b), farther = max(a, b);
    float enters = max(max(nearer.x, nearer.y), max(nearer.z, 0.0));
    float leaves = min(min(farther.x, farther.y), min(farther.z, surface_depth(texel)));

    float path = max(leaves - enters, 0.0) * length(ray);
    float steps = min(ceil(path / cloud_step), float(MAX_STEPS)), start = jitter(), clear = 1.0;
    vec3 glow = vec3(0.0);
    for (int i = 0; i < MAX_STEPS; i++) {
        if (float(i) >= steps || clear < 0.003) break;
        vec3 p = eye + ray * mix(enters, leaves, (float(i) + start) / steps);
        vec4 here = cloud_at(p);
        if (here.r == 0.0) continue;
        float opacity = 1.0 - exp(-extinction * here.r * here.r * here.r * path / steps);
        vec3 colour = at_2d(palette, vec2((0.5 + 255.0 * here.r) / 256.0, 0.5)).rgb;
        glow += clear * opacity * colour * (0.75 + 0.5 * here.g * (0.5 + 0.5 * city_at(p).g));
        clear *= 1.0 - opacity;
    }
    vec4 behind = at_2d(surfaces, texel);
    pixel = vec4(glow + clear * mix(NIGHT, behind.rgb, behind.a), 1.0 - clear);
}

#endif
