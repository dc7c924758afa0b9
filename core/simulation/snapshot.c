#include "core/simulation/snapshot.h"

#include <math.h>

static size_t count_of(const txf_snapshot_part *part) {
    return txf_box_cells(part->box) * (size_t)part->channels;
}

float *txf_snapshot_add(txf_snapshot *snapshot, const char *name, txf_box box, int channels,
                        txf_error *error) {
    txf_snapshot_part *part =
        error->status ? NULL : txf_pool_allocate(&snapshot->pool, 1, sizeof *part, error);
    if (!part) return NULL;
    *part =
        (txf_snapshot_part){txf_pool_print(&snapshot->pool, error, "%s", name), box, .channels = channels};
    part->values = txf_pool_allocate(&snapshot->pool, count_of(part), sizeof(float), error);
    snapshot->last = *(snapshot->last ? &snapshot->last->next : &snapshot->first) = part;
    return part->values;
}

// Of the parts from `part` to before `end`.
static double largest_in(const txf_snapshot_part *part, const txf_snapshot_part *end) {
    float largest = 0;
    for (; part != end; part = part->next)
        for (size_t i = 0; i < count_of(part); i++) largest = fmaxf(largest, fabsf(part->values[i]));
    return largest;
}

static void describe(txf_difference *d, const txf_snapshot_part *part, const txf_snapshot_part *baseline,
                     size_t index, const char *origin) {
    int cell[3];
    size_t rest = index / (size_t)part->channels;
    for (int axis = 0; axis < 3; axis++) {
        size_t size = (size_t)(part->box.hi[axis] - part->box.lo[axis]);
        cell[axis] = part->box.lo[axis] + (int)(rest % size);
        rest /= size;
    }
    snprintf(d->where, sizeof d->where, "channel %zu of %s is %.7g at the cell (%d, %d, %d), and %.7g %s",
             index % (size_t)part->channels, part->name, (double)part->values[index], cell[0], cell[1],
             cell[2], (double)baseline->values[index], origin ? origin : "on cpu");
}

txf_difference txf_snapshot_difference(const txf_snapshot *snapshot, const txf_snapshot *baseline,
                                       bool one_scale) {
    txf_difference d = {0};
    double squares = 0, norm = 0, common = one_scale ? largest_in(baseline->first, NULL) : 0;
    for (const txf_snapshot_part *a = snapshot->first, *b = baseline->first; a && b;
         a = a->next, b = b->next) {
        double worst = 0;
        size_t place = 0;
        for (size_t i = 0; i < count_of(a); i++) {
            double value = b->values[i], gap = fabs((double)a->values[i] - value);
            squares += gap * gap;
            norm += value * value;
            if (gap <= worst) continue;
            worst = isnan(gap) ? (double)INFINITY : gap;
            place = i;
        }
        double share = worst == 0 ? 0 : worst / (one_scale ? common : largest_in(b, b->next));
        if (share > d.largest) describe(&d, a, b, place, baseline->origin);
        d.largest = fmax(d.largest, share);
    }
    d.l2 = squares == 0 ? 0 : sqrt(squares / norm); // also for a fluid at rest
    return d;
}
