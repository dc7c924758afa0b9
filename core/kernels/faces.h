// Kernel: the ghosts beyond slip faces, inflows and outflows, from the cells just inside.
// Switches: MOMENTS
//
// An open face fixes one of density and velocity, and lets the other follow the inside only slowly. To sound,
// which is quicker than that, the ghost is undisturbed fluid to run out into, so nothing is reflected. To the
// mean flow an inflow is a given velocity, and an outflow a given pressure.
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

FN Moments inflow(Moments inside, Moments earlier, float speed, Faces faces) {
    float r = earlier.r + faces.anchor * (inside.r - earlier.r);
    return restated(inside, r, vector(speed * faces.wind_x, speed * faces.wind_y, 0.0f));
}

FN Moments outflow(Moments inside, Moments earlier, Vector normal, Faces faces) {
    Vector u = velocity_of(inside);
    float leaving = inner(u, normal), before = inner(velocity_of(earlier), normal);
    // Sound on its way out has a velocity in step with its density. The rest is eddies, carried out by the flow.
    float sound = SOUND_SPEED * inside.r;
    float through = before + max(before, 0.0f) * (leaving - sound - before) + faces.anchor * (leaving - before);
    // Fluid that flows back in brings no sideways momentum, which would feed on itself.
    Vector sideways = scaled(plus(u, -leaving, normal), 1.0f + min(leaving, 0.0f));
    return restated(inside, 0.0f, plus(sideways, through, normal));
}

FN void kernel(Cell cell, Faces faces) {
    Beyond b = beyond_faces(cell, faces);
    State s = mirrored(load_state(cell, b.dx, b.dy, b.dz), b.x == SLIP, b.y == SLIP, b.z == SLIP);
    float kind = kind_at(cell, 0, 0, 0);
    if (kind == INFLOW || kind == OUTFLOW) {
        Moments inside = state_moments(s), earlier = load_earlier(cell, 0, 0, 0);
        if (kind == INFLOW) {
            s = state_with(inflow(inside, earlier, load(cell, PROFILE, 0, -cell.x, -cell.y, 0), faces));
        } else {
            Vector outward = vector(b.x == OUTFLOW ? FLOAT(-b.dx) : 0.0f, b.y == OUTFLOW ? FLOAT(-b.dy) : 0.0f,
                                    b.z == OUTFLOW ? FLOAT(-b.dz) : 0.0f);
            Vector normal = scaled(outward, 1.0f / square_root(inner(outward, outward)));
            s = state_with(outflow(inside, earlier, normal, faces));
        }
    }
    store_state(cell, s, kind == SOLID);
}
