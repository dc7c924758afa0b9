// Kernel: the inflow boundary, the outflow boundary and free-slip boundary conditions, on ghost cells.
// Switches: MOMENTS
//
// Open boundaries are characteristic (non-reflecting). Sound crosses one as an outgoing and an incoming wave.
// The ghost cell takes the outgoing wave from inside and keeps the incoming wave, which only relaxes slowly
// towards the wind's velocity at an inflow and the ambient pressure at an outflow. A gust changes both waves
// alike, so it changes the velocity and not the pressure.
#include "core/kernels/lbm/ghost_cell.h"
#include "core/kernels/lbm/state.h"

#define PARAMETERS Boundaries
#define EARLIER INPUT_2 // the previous step's state, whose ghost cells hold the boundaries' history
#define WIND INPUT_3

#include "core/kernels/lbm/inflow.h"

#define SOURCE EARLIER
FN Moments load_earlier(Cell cell, int dx, int dy, int dz) {
    State s;
    EACH_CHANNEL(LOAD_CHANNEL);
    return state_moments(s);
}

// The characteristic amplitudes: the outward normal velocity, plus and minus c times the density.
STRUCT(Waves) { float outgoing, incoming; };

FN Waves waves_of(Moments m, Vector normal) {
    float outward = inner(velocity_of(m), normal);
    Waves w;
    w.outgoing = outward + SOUND_SPEED * m.r;
    w.incoming = outward - SOUND_SPEED * m.r;
    return w;
}

// The ghost cell of an inflow boundary or, if `inflow` is false, of an outflow boundary.
FN Moments open_boundary(Moments inside, Moments earlier, Vector normal, bool inflow, Wind wind, float rate) {
    Waves within = waves_of(inside, normal), ghost = waves_of(earlier, normal);
    float outward = inner(velocity_of(earlier), normal), courant = max(SOUND_SPEED + outward, 0.0f);
    ghost.outgoing += courant / (1.0f + courant) * (within.outgoing - ghost.outgoing);
    ghost.incoming += inflow ? inner(wind.change, normal) + rate * (inner(wind.velocity, normal) - outward)
                             : rate * SOUND_SPEED * earlier.r;

    // Backflow stabilisation: it loses tangential momentum, which would otherwise grow without bound.
    Vector u = scaled(velocity_of(inside), 1.0f + min(outward, 0.0f));
    if (inflow) u = wind.velocity;
    u = plus(u, 0.5f * (ghost.outgoing + ghost.incoming) - inner(u, normal), normal);
    return with_flow(inside, (ghost.outgoing - ghost.incoming) * (0.5f / SOUND_SPEED), u);
}

FN void kernel(Cell cell, Boundaries bc) {
    Ghost b = locate_ghost(cell, bc);
    State s = mirrored(load_state(cell, b.dx, b.dy, b.dz), b.x == SLIP, b.y == SLIP, b.z == SLIP);
    float flag = flag_at(cell, 0, 0, 0);
    if (rarely(cell, flag == INFLOW || flag == OUTFLOW)) {
        Vector outward = vector(b.x == flag ? FLOAT(-b.dx) : 0.0f, b.y == flag ? FLOAT(-b.dy) : 0.0f,
                                b.z == flag ? FLOAT(-b.dz) : 0.0f);
        Vector normal = scaled(outward, 1.0f / sqrt(inner(outward, outward)));
        Wind wind = inflow_wind(cell, bc, normal);
        s = state_with(open_boundary(state_moments(s), load_earlier(cell, 0, 0, 0), normal, flag == INFLOW,
                                     wind, bc.anchor));
    }
    store_state(cell, s, flag == SOLID);
}
