// The first pass: the city, the slice and the streamlines, as triangles with a depth test.
#include "glsl/view/common.glsl"

varying vec3 place, paint, facing;

#ifdef VERTEX

attribute vec3 position, colour, normal;

void main() {
    place = position;
    paint = colour;
    facing = normal;
    vec3 offset = position - eye;
    float depth = dot(offset, forward);
    gl_Position = vec4(vec2(dot(offset, right), dot(offset, up)) / spread,
                       (depth * (range.y + range.x) - 2.0 * range.y * range.x) / (range.y - range.x), depth);
}

#else

uniform float city_step; // between its texels
uniform vec2 haze;       // exponential fog: the depth where it starts, and its e-folding length

const vec3 SUNLIGHT = vec3(0.62, 0.55, 0.46), SKYLIGHT = vec3(0.36, 0.42, 0.54);

void main() {
    vec3 beside = place + 0.5 * city_step * facing;
    vec4 light = city_at(beside);
    bool under_cloud = all(greaterThan(beside, cloud_lo)) && all(lessThan(beside, cloud_hi));
    vec4 above = cloud_at(beside);
    float sunlit = smoothstep(0.2, 0.8, light.g) * max(dot(facing, sun), 0.0) * (under_cloud ? above.g : 1.0);
    float skylit = (0.25 + 0.75 * sqrt(light.b)) * (0.8 + 0.2 * facing.z - 0.12 * facing.y);
    float clear = exp(-max(dot(place - eye, forward) - haze.x, 0.0) / haze.y);
    vec3 lit = mix(NIGHT, paint * (sunlit * SUNLIGHT + skylit * SKYLIGHT), clear);
    pixel = vec4(dot(facing, facing) > 0.5 ? lit : paint, 1.0); // data keeps the colours of its scale
}

#endif
