#include "core/flow/probes.h"

#include <stdlib.h>

// A tap is one cell of a probe's stencil. The device copies cells, and the host weighs them.
typedef struct tap {
    int probe;
    double weight;
} tap;

struct txf_probes {
    const txf_flow *flow;
    const txf_plume *plume;
    tap *taps; // those on this block
    int tap_count;
    txf_box sheet; // the taps, folded into rows so that they fit in a texture
    txf_field *cells, *samples;
    txf_kernel *sample;
    txf_backlog backlog;
    txf_series series;
};

enum { ROW = 256 }; // taps

// The most samples that wait on the device: until the next examination, unless they would take much memory.
static int capacity_of(const txf_setup *setup) {
    enum { MOST_PROBE_SAMPLES = 200000 };
    return txf_min(txf_backlog_capacity(setup->probe_stride),
                   txf_max(MOST_PROBE_SAMPLES / setup->probe_count, 1));
}

static txf_box sheet_for(int taps) {
    return txf_box_of_size(txf_min(txf_max(taps, 1), ROW), txf_divide_up(txf_max(taps, 1), ROW), 1);
}

static txf_layout samples_layout(const txf_setup *setup, txf_box sheet) {
    return (txf_layout){.box = txf_box_slab(sheet, 2, 0, capacity_of(setup)),
                        .channels = SAMPLE_CHANNELS,
                        .interleaved = true};
}

double txf_probes_bytes(const txf_site *site) {
    txf_layout cells = {.box = sheet_for(8 * site->setup->probe_count), .channels = 3},
               samples = samples_layout(site->setup, cells.box);
    return txf_layout_bytes(site->device, &cells) + txf_layout_bytes(site->device, &samples);
}

static bool create_taps(txf_probes *probes, txf_error *error) {
    const txf_site *site = probes->flow->site;
    size_t most = 8 * (size_t)site->setup->probe_count + ROW;
    probes->taps = txf_allocate(most, sizeof(tap), error);
    float(*cells)[3] = txf_allocate(most, sizeof *cells, error);
    if (probes->taps && cells) {
        for (size_t i = 0; i < 3 * most; i++)
            cells[i / 3][i % 3] = (float)site->block.lo[i % 3]; // for the last row's padding
        for (int probe = 0; probe < site->setup->probe_count; probe++) {
            const txf_stencil *stencil = &site->setup->probes[probe];
            for (const struct txf_weighted_cell *w = stencil->cells; w < stencil->cells + stencil->count;
                 w++) {
                if (!txf_box_holds(site->block, w->cell)) continue;
                for (int axis = 0; axis < 3; axis++) cells[probes->tap_count][axis] = (float)w->cell[axis];
                probes->taps[probes->tap_count++] = (tap){probe, w->weight};
            }
        }
        probes->sheet = sheet_for(probes->tap_count);
        probes->cells = txf_field_named(
            txf_field_create(site->device, &(txf_layout){.box = probes->sheet, .channels = 3}, error),
            "probes");
    }
    bool ok = probes->cells && txf_field_write(probes->cells, probes->sheet, (const float *)cells, error);
    free(cells);
    return ok;
}

txf_probes *txf_probes_create(const txf_flow *flow, const txf_plume *plume, txf_error *error) {
    txf_probes *probes = txf_allocate(1, sizeof *probes, error);
    if (!probes) return NULL;
    *probes = (txf_probes){.flow = flow,
                           .plume = plume,
                           .series.width = (size_t)flow->site->setup->probe_count * SAMPLE_CHANNELS};
    const txf_site *site = flow->site;
    if (create_taps(probes, error)) {
        txf_layout layout = samples_layout(site->setup, probes->sheet);
        probes->samples = txf_field_named(txf_field_create(site->device, &layout, error), "samples");
    }
    txf_kernel_options options = {
        .name = "sample",
        .roams = true,
        .switches = {txf_site_storage_switch(site), plume ? "TRACER" : NULL},
        .inputs = {flow->state, flow->kinds, probes->cells, txf_plume_concentration(plume)},
        .output = probes->samples,
        .parameter_bytes = sizeof(Observer)};
    if (probes->samples) probes->sample = txf_kernel_create(site->device, &options, error);
    if (probes->sample) return probes;
    txf_probes_destroy(probes);
    return NULL;
}

void txf_probes_destroy(txf_probes *probes) {
    if (!probes) return;
    txf_kernel_destroy(probes->sample);
    txf_field_destroy(probes->samples);
    txf_field_destroy(probes->cells);
    txf_series_free(&probes->series);
    free(probes->taps);
    free(probes);
}

bool txf_probes_sample(txf_probes *probes, txf_error *error) {
    const txf_flow *flow = probes->flow;
    int slice = txf_backlog_add(&probes->backlog, &probes->series, flow->steps);
    if (slice < 0) return true;
    Observer observer = txf_flow_observer(flow, 1);
    txf_launch launch = {
        .inputs = {flow->state, flow->kinds, probes->cells, txf_plume_concentration(probes->plume)},
        .output = probes->samples,
        .region = txf_region_of(txf_box_slab(probes->sheet, 2, slice, slice + 1)),
        .parameters = &observer};
    return txf_kernel_run(probes->sample, &launch, error);
}

bool txf_probes_are_full(const txf_probes *probes) {
    return probes && probes->backlog.count == capacity_of(probes->flow->site->setup);
}

bool txf_probes_drain(txf_probes *probes, txf_error *error) {
    txf_series *series = &probes->series;
    size_t moments = (size_t)probes->backlog.count, first = series->count;
    if (!moments) return true;
    float *samples = txf_field_fetch(probes->samples, txf_box_slab(probes->sheet, 2, 0, (int)moments), error);
    for (size_t moment = 0; samples && moment < moments; moment++) {
        double *values = txf_series_add(series, probes->backlog.steps[moment], error);
        const float *next = samples + moment * txf_box_cells(probes->sheet) * SAMPLE_CHANNELS;
        for (const tap *t = probes->taps; values && t < probes->taps + probes->tap_count; t++)
            for (int i = 0; i < SAMPLE_CHANNELS; i++)
                values[t->probe * SAMPLE_CHANNELS + i] += t->weight * (double)*next++;
    }
    free(samples);
    probes->backlog.count = 0;
    const txf_communicator *ranks = probes->flow->site->ranks;
    return !error->status && ranks->reduce(ranks, TXF_SUM, series->values + first * series->width,
                                           moments * series->width, error);
}

txf_series *txf_probes_series(txf_probes *probes) { return probes ? &probes->series : NULL; }
