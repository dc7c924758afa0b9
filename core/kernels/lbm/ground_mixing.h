// Kernel: the vertical mixing of momentum by the unresolved eddies over the ground
// (core/solver/wall_stress.h). Their viscosity relaxes only the two stresses that carry momentum down.
// Switches: MOMENTS
#define LAYERS INPUT_2
#include "core/kernels/lbm/collision.h"
#include "core/kernels/lbm/surface_layer.h"

#define PARAMETERS Factor // the number of steps that it covers

// With tau near 1/2, a viscosity nu takes 12 nu of the stress in a step.
FN void kernel(Cell cell, Factor steps) {
    Moments m = load_moments(cell, 0, 0, 0);
    Stress s = stress_of(m);
    float viscosity = layer_value(cell, LAYER_VISCOSITY) * sqrt(m.x * m.x + m.y * m.y);
    float loss = min(12.0f * viscosity * steps.factor, 1.0f);
    m.xz -= loss * s.xz;
    m.yz -= loss * s.yz;
    store_state(cell, state_with(m), rarely(cell, solid_at(cell, 0, 0, 0)));
}
