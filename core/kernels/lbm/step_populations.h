// Kernel: a step of the flow on populations. Each cell pulls what streams into it, and collides.
// Switches: BGK FORCE WALL_LAW
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/wall_law.h"

#define PARAMETERS Fluid

FN void kernel(Cell cell, Fluid fluid) {
    Populations p;
#define PULL(i, opposite, cx, cy, cz) p.f[i] = load(cell, STATE, i, -(cx), -(cy), -(cz))
    EACH_DIRECTION(PULL);

    float kind = kind_at(cell, 0, 0, 0);
    if (rarely(cell, kind == NEAR_WALL)) {
        Populations own = load_state(cell, 0, 0, 0);
        Vector slip = slip_of(own, moments_of(own), cell, fluid);
#define BOUNCE(i, opposite, cx, cy, cz) p.f[opposite] += bounced(cell, own.f[i], slip, cx, cy, cz)
        EACH_LINK(BOUNCE);
    }

#ifdef BGK
    p = collide_bgk(p, fluid);
#else
    p = expand(collide(moments_of(p), fluid), false);
#endif
    store_state(cell, p, rarely(cell, kind == SOLID));
}
