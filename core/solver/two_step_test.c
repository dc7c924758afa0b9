#include "core/solver/two_step_test.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"

enum { SIDE = TXF_TWO_STEP_SIDE, CELLS = SIDE * SIDE * SIDE, ROUNDS = 8 };

static const float zeros[CELLS * MOMENT_CHANNELS];

// A step does not write solid cells, so its output starts as zeros.
static bool write_random(txf_flow *flow, txf_box box, uint64_t seed, txf_error *error) {
    float flags[CELLS], moments[CELLS * MOMENT_CHANNELS];
    for (int i = 0; i < CELLS; i++) {
        flags[i] = txf_random(&seed) < 0.1 ? SOLID : NEAR_WALL;
        for (int channel = 0; channel < MOMENT_CHANNELS; channel++)
            moments[i * MOMENT_CHANNELS + channel] =
                flags[i] == SOLID ? 0 : (float)(0.1 * txf_random(&seed) - 0.05);
    }
    return txf_field_write(flow->flags, box, flags, error) &&
           txf_field_write(flow->state, box, zeros, error) &&
           txf_field_write(flow->spare, box, moments, error);
}

static bool agree_within(txf_flow *flow, txf_box box, txf_error *error) {
    txf_box inner = txf_box_grow(box, -2);
    Fluid fluid = flow->fluid;
    fluid.wall_drag = 8; // a real one is so weak that the sums which it enters would hide its last bit
    txf_pass_run(flow->twice.pass, inner, &fluid, error);
    float *twice = txf_field_fetch(flow->state, inner, error);
    for (int rings = 1; rings >= 0; rings--) {
        txf_pass_run(flow->once.pass, txf_box_grow(inner, rings), &fluid, error);
        txf_swap_fields(&flow->state, &flow->spare);
    }
    float *once = txf_field_fetch(flow->spare, inner, error);
    bool agree =
        twice && once && memcmp(once, twice, txf_box_cells(inner) * MOMENT_CHANNELS * sizeof *once) == 0;
    free(once);
    free(twice);
    return agree;
}

bool txf_two_step_test(txf_flow *flow, txf_error *error) {
    txf_box box = flow->subdomain->block;
    for (int axis = 0; axis < 3; axis++) box.hi[axis] = box.lo[axis] + SIDE;
    float *flags = txf_field_fetch(flow->flags, box, error);
    bool agree = flags;
    for (uint64_t seed = 0; agree && seed < ROUNDS; seed++)
        agree = write_random(flow, box, seed, error) && agree_within(flow, box, error);
    bool restored = flags && txf_field_write(flow->flags, box, flags, error) &&
                    txf_field_write(flow->state, box, zeros, error) &&
                    txf_field_write(flow->spare, box, zeros, error);
    free(flags);
    return agree && restored;
}
