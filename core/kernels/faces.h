// Kernel: the ghosts beyond slip faces, inflows and outflows, from the cells just inside.
// Switches: MOMENTS
//
// Sound crosses an open face as two waves, one leaving and one entering. The ghost takes the leaving wave
// from inside and keeps the entering wave as it was, so nothing is reflected. It only steers the entering
// wave, slowly, towards the wind's velocity at an inflow and the ambient pressure at an outflow.
#include "core/kernels/beyond.h"
#include "core/kernels/state.h"

#define PARAMETERS Faces
#define EARLIER INPUT_2 // the state a step ago, whose ghosts are the faces' memory
#define PROFILE INPUT_3 // the wind's speed at (0, 0, z)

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

FN Moments open_face(Moments inside, Moments earlier, Vector normal, bool inflow, Vector wind, float anchor) {
    Waves within = waves_of(inside, normal), ghost = waves_of(earlier, normal);
    float outward = inner(velocity_of(earlier), normal), travel = max(SOUND_SPEED + outward, 0.0f);
    ghost.leaving += travel / (1.0f + travel) * (within.leaving - ghost.leaving);
    ghost.entering += anchor * (inflow ? inner(wind, normal) - outward : SOUND_SPEED * earlier.r);

    // Fluid that flows back in loses sideways momentum, which would otherwise feed on itself.
    Vector u = inflow ? wind : scaled(velocity_of(inside), 1.0f + min(outward, 0.0f));
    u = plus(u, 0.5f * (ghost.leaving + ghost.entering) - inner(u, normal), normal);
    return restated(inside, (ghost.leaving - ghost.entering) * (0.5f / SOUND_SPEED), u);
}

FN void kernel(Cell cell, Faces faces) {
    Beyond b = beyond_faces(cell, faces);
    State s = mirrored(load_state(cell, b.dx, b.dy, b.dz), b.x == SLIP, b.y == SLIP, b.z == SLIP);
    float kind = kind_at(cell, 0, 0, 0);
    if (kind == INFLOW || kind == OUTFLOW) {
        Vector outward = vector(b.x == kind ? FLOAT(-b.dx) : 0.0f, b.y == kind ? FLOAT(-b.dy) : 0.0f,
                                b.z == kind ? FLOAT(-b.dz) : 0.0f);
        Vector normal = scaled(outward, 1.0f / square_root(inner(outward, outward)));
        Vector wind =
            scaled(vector(faces.wind_x, faces.wind_y, 0.0f), load(cell, PROFILE, 0, -cell.x, -cell.y, 0));
        s = state_with(open_face(state_moments(s), load_earlier(cell, 0, 0, 0), normal, kind == INFLOW, wind,
                                 faces.anchor));
    }
    store_state(cell, s, kind == SOLID);
}
