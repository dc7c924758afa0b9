// Kernel: stream and collide on populations, by the pull scheme, with bounce-back at walls.
// Switches: BGK FORCE WALL_LAW
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/wall_law.h"

#define PARAMETERS Fluid

FN void kernel(Cell cell, Fluid fluid) {
    Populations p;
#define PULL(i, opposite, cx, cy, cz) p.f[i] = load(cell, STATE, i, -(cx), -(cy), -(cz))
    EACH_DIRECTION(PULL);

    float flag = flag_at(cell, 0, 0, 0);
    if (rarely(cell, flag == NEAR_WALL)) {
        Populations own = load_state(cell, 0, 0, 0);
        Vector slip = wall_slip(own, moments_of(own), cell, fluid);
#define BOUNCE(i, opposite, cx, cy, cz) p.f[opposite] += bounce_back(cell, own.f[i], slip, cx, cy, cz)
        EACH_LINK(BOUNCE);
    }

#ifdef BGK
    p = collide_bgk(p, fluid);
#else
    p = expand(collide(moments_of(p), fluid), false);
#endif
    store_state(cell, p, rarely(cell, flag == SOLID));
}
