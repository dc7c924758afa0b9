#include "core/solver/probes.h"

#include <stdlib.h>

// A tap is one cell of a probe's interpolation stencil. The device copies cells, and the host weights them.
typedef struct tap {
    int probe;
    double weight;
} tap;

struct txf_probes {
    const txf_flow *flow;
    tap *taps; // those in this subdomain
    int tap_count;
    txf_box grid; // the taps, folded into rows so that they fit in a texture
    txf_field *cells, *samples;
    txf_pass *sample;
    txf_sample_queue queue;
    txf_series series;
};

enum { ROW = 256 }; // taps

// The most samples queued on the device: all until the next stability check, unless that takes much memory.
static int capacity_of(const txf_setup *setup) {
    enum { MAX_PROBE_SAMPLES = 200000 };
    return txf_min(txf_sample_queue_capacity(setup->probe_stride),
                   txf_max(MAX_PROBE_SAMPLES / setup->probe_count, 1));
}

static txf_box grid_for(int taps) {
    return txf_box_of_size(txf_min(txf_max(taps, 1), ROW), txf_divide_up(txf_max(taps, 1), ROW), 1);
}

static txf_layout samples_layout(const txf_setup *setup, txf_box grid) {
    txf_box box = txf_box_slab(grid, 2, 0, capacity_of(setup));
    return (txf_layout){.box = box, .channels = SAMPLE_CHANNELS, .interleaved = true};
}

double txf_probes_bytes(const txf_subdomain *sub) {
    txf_layout cells = {.box = grid_for(8 * sub->setup->probe_count), .channels = 3},
               samples = samples_layout(sub->setup, cells.box);
    return txf_layout_bytes(sub->device, &cells) + txf_layout_bytes(sub->device, &samples);
}

static bool create_taps(txf_probes *probes, txf_error *error) {
    const txf_subdomain *sub = probes->flow->subdomain;
    size_t max_taps = 8 * (size_t)sub->setup->probe_count + ROW;
    probes->taps = txf_pool_allocate(&probes->flow->registry->pool, max_taps, sizeof(tap), error);
    float(*cells)[3] = txf_allocate(max_taps, sizeof *cells, error);
    if (probes->taps && cells) {
        for (size_t i = 0; i < 3 * max_taps; i++)
            cells[i / 3][i % 3] = (float)sub->block.lo[i % 3]; // for the last row's padding
        for (int probe = 0; probe < sub->setup->probe_count; probe++) {
            const txf_stencil *stencil = &sub->setup->probes[probe];
            for (int i = 0; i < stencil->count; i++) {
                const struct txf_weighted_cell *w = &stencil->cells[i];
                if (!txf_box_holds(sub->block, w->cell)) continue;
                for (int axis = 0; axis < 3; axis++) cells[probes->tap_count][axis] = (float)w->cell[axis];
                probes->taps[probes->tap_count++] = (tap){probe, w->weight};
            }
        }
        probes->grid = grid_for(probes->tap_count);
        txf_registry_add(probes->flow->registry, &probes->cells,
                         (txf_declaration){"probes", .layout = {.box = probes->grid, .channels = 3}}, error);
    }
    bool ok = probes->cells && txf_field_write(probes->cells, probes->grid, (const float *)cells, error);
    free(cells);
    return ok;
}

txf_probes *txf_probes_create(txf_flow *flow, txf_error *error) {
    txf_probes *probes = txf_flow_allocate(flow, sizeof *probes, error);
    if (!probes) return NULL;
    const txf_subdomain *sub = flow->subdomain;
    *probes = (txf_probes){flow, .series.width = (size_t)sub->setup->probe_count * SAMPLE_CHANNELS};
    txf_registry_own(flow->registry, &probes->series, txf_series_free, error);
    create_taps(probes, error);
    txf_layout layout = samples_layout(sub->setup, probes->grid);
    txf_registry_add(flow->registry, &probes->samples, (txf_declaration){"samples", .layout = layout}, error);
    txf_field **tracer = txf_registry_slot(flow->registry, "concentration");
    txf_kernel_options kernel = {"probe_sample",
                                 .switches = {txf_subdomain_storage_switch(sub), tracer ? "TRACER" : NULL},
                                 .random_access = true, .parameter_bytes = sizeof(Sampling)};
    txf_pass_options pass = {kernel, {&flow->state, &flow->flags, &probes->cells, tracer}, &probes->samples};
    probes->sample = txf_pass_create(flow->registry, pass, error);
    return probes;
}

bool txf_probes_sample(txf_probes *probes, txf_error *error) {
    const txf_flow *flow = probes->flow;
    int slice = txf_sample_queue_add(&probes->queue, &probes->series, flow->steps);
    if (slice < 0) return true;
    Sampling sampling = txf_flow_sampling(flow, 1);
    return txf_pass_run(probes->sample, txf_box_slab(probes->grid, 2, slice, slice + 1), &sampling, error);
}

bool txf_probes_are_full(const txf_probes *probes) {
    return probes && probes->queue.count == capacity_of(probes->flow->subdomain->setup);
}

bool txf_probes_flush(txf_probes *probes, txf_error *error) {
    txf_series *series = &probes->series;
    size_t count = (size_t)probes->queue.count, first = series->count;
    if (!count) return true;
    float *samples = txf_field_fetch(probes->samples, txf_box_slab(probes->grid, 2, 0, (int)count), error);
    for (size_t n = 0; samples && n < count; n++) {
        double *values = txf_series_add(series, probes->queue.steps[n], error);
        const float *next = samples + n * txf_box_cells(probes->grid) * SAMPLE_CHANNELS;
        for (const tap *t = probes->taps; values && t < probes->taps + probes->tap_count; t++)
            for (int i = 0; i < SAMPLE_CHANNELS; i++)
                values[t->probe * SAMPLE_CHANNELS + i] += t->weight * (double)*next++;
    }
    free(samples);
    probes->queue.count = 0;
    const txf_communicator *ranks = probes->flow->subdomain->ranks;
    return !error->status && ranks->reduce(ranks, TXF_SUM, series->values + first * series->width,
                                           count * series->width, error);
}

txf_series *txf_probes_series(txf_probes *probes) { return probes ? &probes->series : NULL; }
