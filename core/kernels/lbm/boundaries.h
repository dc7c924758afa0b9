// Kernel: the ghosts beyond slip faces, inflows and outflows, from the cells just inside.
// Switches: MOMENTS
//
// Sound crosses an open face as two waves, one leaving and one entering. The ghost takes the leaving wave
// from inside and keeps the entering wave as it was, so nothing is reflected. It only steers the entering
// wave, slowly, towards the wind's velocity at an inflow and the ambient pressure at an outflow. A gust
// changes both waves alike, which is a change of velocity with none of pressure.
#include "core/kernels/lbm/ghost_cell.h"
#include "core/kernels/lbm/state.h"

#define PARAMETERS Boundaries
#define EARLIER INPUT_2 // the state a step ago, whose ghosts are the faces' memory
#define WIND INPUT_3

#define SOURCE EARLIER
FN Moments load_earlier(Cell cell, int dx, int dy, int dz) {
    State s;
    EACH_CHANNEL(LOAD_CHANNEL);
    return state_moments(s);
}

// The two waves' amplitudes: the velocity along the outward normal, plus and minus c times the density.
STRUCT(Waves) { float leaving, entering; };

FN Waves waves_of(Moments m, Vector normal) {
    float outward = inner(velocity_of(m), normal);
    Waves w;
    w.leaving = outward + SOUND_SPEED * m.r;
    w.entering = outward - SOUND_SPEED * m.r;
    return w;
}

// The wind at a ghost, and what its gusts have added since the last step.
STRUCT(Wind) { Vector velocity, change; };

FN float wind_at(Cell cell, Boundaries faces, int channel, int sheet) {
    return load(cell, WIND, channel, (faces.along_x > 0.0f ? cell.y : cell.x) - cell.x, sheet - cell.y, 0);
}

FN Vector gust_at(Cell cell, Boundaries faces, int sheet) {
    float along = wind_at(cell, faces, WIND_GUST, sheet), left = wind_at(cell, faces, WIND_GUST + 1, sheet);
    float size = sqrt(faces.wind_x * faces.wind_x + faces.wind_y * faces.wind_y);
    return vector(along * faces.wind_x - left * faces.wind_y, along * faces.wind_y + left * faces.wind_x,
                  wind_at(cell, faces, WIND_GUST + 2, sheet) * size);
}

// Gusts come in only through the face that the wind meets before it is steered.
FN Wind wind_through(Cell cell, Boundaries faces, Vector normal) {
    Vector heading = vector(faces.wind_x, faces.wind_y, 0.0f),
           earlier = gust_at(cell, faces, INT(faces.earlier));
    Vector difference = plus(gust_at(cell, faces, 1 - INT(faces.earlier)), -1.0f, earlier);
    float gusty = FLOAT((faces.along_x > 0.0f ? heading.x * normal.x : heading.y * normal.y) < 0.0f);
    Wind wind;
    wind.velocity = plus(scaled(heading, wind_at(cell, faces, WIND_MEAN, 0)), gusty,
                         plus(earlier, faces.blend, difference));
    wind.change = scaled(difference, gusty / FLOAT(GUST_STEPS));
    return wind;
}

FN Moments open_face(Moments inside, Moments earlier, Vector normal, bool inflow, Wind wind, float anchor) {
    Waves within = waves_of(inside, normal), ghost = waves_of(earlier, normal);
    float outward = inner(velocity_of(earlier), normal), travel = max(SOUND_SPEED + outward, 0.0f);
    ghost.leaving += travel / (1.0f + travel) * (within.leaving - ghost.leaving);
    ghost.entering += inflow ? inner(wind.change, normal) + anchor * (inner(wind.velocity, normal) - outward)
                             : anchor * SOUND_SPEED * earlier.r;

    // Fluid that flows back in loses sideways momentum, which would otherwise feed on itself.
    Vector u = inflow ? wind.velocity : scaled(velocity_of(inside), 1.0f + min(outward, 0.0f));
    u = plus(u, 0.5f * (ghost.leaving + ghost.entering) - inner(u, normal), normal);
    return restated(inside, (ghost.leaving - ghost.entering) * (0.5f / SOUND_SPEED), u);
}

FN void kernel(Cell cell, Boundaries faces) {
    Beyond b = beyond_faces(cell, faces);
    State s = mirrored(load_state(cell, b.dx, b.dy, b.dz), b.x == SLIP, b.y == SLIP, b.z == SLIP);
    float kind = kind_at(cell, 0, 0, 0);
    if (rarely(cell, kind == INFLOW || kind == OUTFLOW)) {
        Vector outward = vector(b.x == kind ? FLOAT(-b.dx) : 0.0f, b.y == kind ? FLOAT(-b.dy) : 0.0f,
                                b.z == kind ? FLOAT(-b.dz) : 0.0f);
        Vector normal = scaled(outward, 1.0f / sqrt(inner(outward, outward)));
        Wind wind = wind_through(cell, faces, normal);
        s = state_with(open_face(state_moments(s), load_earlier(cell, 0, 0, 0), normal, kind == INFLOW, wind,
                                 faces.anchor));
    }
    store_state(cell, s, kind == SOLID);
}
