// Kernel: adds to the flux register of a cell beside a level's box what the last step sent from it into that
// box.
// Switches: SIGNED
#include "core/kernels/scalar/flux.h"

#define PARAMETERS InterfaceFlux
#define REGISTER INPUT_2

FN int towards(int position, float lo, float hi) {
    return INT(FLOAT(position) < lo) - INT(FLOAT(position) >= hi);
}

FN void kernel(Cell cell, InterfaceFlux p) {
    float flux = outflux(cell, reconstruct(cell, 0, 0, 0, p.diffusivity), towards(cell.x, p.x_min, p.x_max),
                         towards(cell.y, p.y_min, p.y_max), towards(cell.z, p.z_min, p.z_max), p.diffusivity);
    store(cell, 0, load(cell, REGISTER, 0, 0, 0, 0) + flux);
}
