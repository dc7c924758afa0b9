// What the renderer's shaders share. Lengths are in cells, along the lattice's axes.
#if __VERSION__ < 130
#define at_2d texture2D
#define at_3d texture3D
#else
#define at_2d texture
#define at_3d texture
#endif

#if __VERSION__ >= 130 && defined(VERTEX)
#define attribute in
#define varying out
#elif __VERSION__ >= 130
#define varying in
layout(location = 0) out vec4 pixel;
#else
#define pixel gl_FragColor
#endif

#ifdef GL_ES
precision highp sampler3D;
#endif

uniform vec3 eye, right, up, forward;
uniform vec2 spread; // the tangents of half the angles of view
uniform vec2 range;  // depths of the near and far planes
uniform vec3 sun;    // the unit vector towards it

#ifndef VERTEX

// Two 3D textures and their bounds. Green is the transmittance of sunlight. The city's blue is skylight
// (ambient occlusion), and the cloud's red is its position on the colour scale.
uniform sampler3D city, cloud;
uniform vec3 city_lo, city_hi, cloud_lo, cloud_hi;

vec4 city_at(vec3 p) { return at_3d(city, (p - city_lo) / (city_hi - city_lo)); }
vec4 cloud_at(vec3 p) { return at_3d(cloud, (p - cloud_lo) / (cloud_hi - cloud_lo)); }

const vec3 NIGHT = vec3(0.045, 0.055, 0.09);

#endif
