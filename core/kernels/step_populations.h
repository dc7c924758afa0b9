// Kernel: a step of the flow on populations. Each cell pulls what streams into it, and collides.
// Switches: BGK FORCE
#include "core/kernels/collision.h"
#include "core/kernels/state.h"

#define PARAMETERS Fluid

// What left this cell against (cx, cy, cz), if a wall there sends it back.
FN float bounced(Cell cell, int opposite, int cx, int cy, int cz) {
    float left = load(cell, STATE, opposite, 0, 0, 0);
    return solid_at(cell, -cx, -cy, -cz) ? left : 0.0f;
}

FN void kernel(Cell cell, Fluid fluid) {
    Populations p;
#define PULL(i, opposite, cx, cy, cz) p.f[i] = load(cell, STATE, i, -(cx), -(cy), -(cz))
    EACH_DIRECTION(PULL);

    float kind = kind_at(cell, 0, 0, 0);
    if (rarely(cell, kind == NEAR_WALL)) {
#define BOUNCE(i, opposite, cx, cy, cz) p.f[i] += bounced(cell, opposite, cx, cy, cz)
        EACH_LINK(BOUNCE);
    }

#ifdef BGK
    p = collide_bgk(p, fluid);
#else
    p = expand(collide(moments_of(p), fluid), false);
#endif
    store_state(cell, p, rarely(cell, kind == SOLID));
}
