#include "core/solver/emitter.h"

txf_box txf_emitter_box(const txf_emitter *emitter, const int cells[3]) {
    txf_box box;
    for (int axis = 0; axis < 3; axis++) {
        double reach = 0;
        for (int i = 0; i < 3; i++) reach += fabs(emitter->axes[i][axis]) * (emitter->half[i] + 0.5);
        box.lo[axis] = (int)fmin(fmax(floor(emitter->centre[axis] - reach), 0), cells[axis]);
        box.hi[axis] = (int)fmin(fmax(ceil(emitter->centre[axis] + reach), 0), cells[axis]);
    }
    return box;
}

double txf_emitter_yield(const txf_emitter *emitter, double from, double to) {
    return emitter->rate * fmax(fmin(to, emitter->end) - fmax(from, emitter->start), 0) +
           (from <= emitter->start && emitter->start < fmin(to, emitter->end) ? emitter->puff : 0);
}

SourceBox txf_emitter_release(const txf_emitter *emitter, double yield) {
    const double *p = emitter->centre, *a = emitter->axes[0], *b = emitter->axes[1], *c = emitter->axes[2],
                 *half = emitter->half;
    // clang-format off
    return (SourceBox){(float)p[0], (float)p[1], (float)p[2],
                     (float)a[0], (float)a[1], (float)a[2],
                     (float)b[0], (float)b[1], (float)b[2],
                     (float)c[0], (float)c[1], (float)c[2],
                     (float)half[0], (float)half[1], (float)half[2],
                     (float)(yield * emitter->scale)};
    // clang-format on
}
