#include "core/flow/probes.h"

#include <stdlib.h>
#include <string.h>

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
    int waiting;  // samples on the device
    size_t room;  // moments that the series has memory for
    int64_t last; // the step last sampled
    txf_series series;
};

static bool create_taps(txf_probes *probes, txf_error *error) {
    enum { ROW = 256 };
    const txf_site *site = probes->flow->site;
    size_t most = 8 * (size_t)site->setup->probe_count + ROW;
    probes->taps = txf_allocate(most, sizeof(tap), error);
    float(*cells)[3] = txf_allocate(most, sizeof *cells, error);
    if (probes->taps && cells) {
        for (size_t i = 0; i < 3 * most; i++)
            cells[i / 3][i % 3] = (float)site->block.lo[i % 3]; // for the last row's padding
        for (int probe = 0; probe < site->setup->probe_count; probe++) {
            const txf_stencil *stencil = &site->setup->probes[probe];
            txf_box own = txf_box_intersect(txf_stencil_box(stencil), site->block);
            TXF_EACH_CELL(cell, own) {
                for (int axis = 0; axis < 3; axis++) cells[probes->tap_count][axis] = (float)cell[axis];
                probes->taps[probes->tap_count++] =
                    (tap){probe, stencil->weight[txf_box_index(txf_stencil_box(stencil), cell)]};
            }
        }
        int count = txf_max(probes->tap_count, 1);
        probes->sheet = txf_box_of_size(txf_min(count, ROW), txf_divide_up(count, ROW), 1);
        probes->cells =
            txf_field_create(site->device, &(txf_layout){.box = probes->sheet, .channels = 3}, error);
    }
    bool ok = probes->cells && txf_field_write(probes->cells, probes->sheet, (const float *)cells, error);
    free(cells);
    return ok;
}

txf_probes *txf_probes_create(const txf_flow *flow, const txf_plume *plume, int capacity, txf_error *error) {
    txf_probes *probes = txf_allocate(1, sizeof *probes, error);
    if (!probes) return NULL;
    *probes = (txf_probes){.flow = flow, .plume = plume, .last = -1};
    const txf_site *site = flow->site;
    if (create_taps(probes, error)) {
        txf_layout layout = {.box = txf_box_slab(probes->sheet, 2, 0, capacity),
                             .channels = SAMPLE_CHANNELS,
                             .interleaved = true};
        probes->samples = txf_field_create(site->device, &layout, error);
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
    free(probes->series.values);
    free(probes->series.steps);
    free(probes->taps);
    free(probes);
}

static size_t values_a_moment(const txf_probes *probes) {
    return (size_t)probes->flow->site->setup->probe_count * SAMPLE_CHANNELS;
}

// Memory for one more moment, zeroed.
static bool make_room(txf_probes *probes, txf_error *error) {
    txf_series *series = &probes->series;
    size_t used = series->count + (size_t)probes->waiting, row = values_a_moment(probes) * sizeof(double);
    if (used < probes->room) return true;
    probes->room = 2 * used + 1;
    txf_series larger = {series->count, txf_allocate(probes->room, sizeof(int64_t), error),
                         txf_allocate(probes->room, row, error)};
    if (!larger.steps || !larger.values) {
        free(larger.steps);
        free(larger.values);
        return false;
    }
    if (used) {
        memcpy(larger.steps, series->steps, used * sizeof(int64_t));
        memcpy(larger.values, series->values, used * row);
    }
    free(series->steps);
    free(series->values);
    *series = larger;
    return true;
}

bool txf_probes_sample(txf_probes *probes, txf_error *error) {
    const txf_flow *flow = probes->flow;
    if (probes->last == flow->steps) return true;
    if (!make_room(probes, error)) return false;
    int slice = probes->waiting++;
    probes->last = probes->series.steps[probes->series.count + (size_t)slice] = flow->steps;
    Observer observer = txf_flow_observer(flow, 1);
    txf_launch launch = {
        .inputs = {flow->state, flow->kinds, probes->cells, txf_plume_concentration(probes->plume)},
        .output = probes->samples,
        .region = txf_region_of(txf_box_slab(probes->sheet, 2, slice, slice + 1)),
        .parameters = &observer};
    return txf_kernel_run(probes->sample, &launch, error);
}

static void add_weighted(double *sum, double weight, const float *values, size_t channels) {
    for (size_t i = 0; i < channels; i++) sum[i] += weight * (double)values[i];
}

bool txf_probes_drain(txf_probes *probes, txf_error *error) {
    if (!probes->waiting) return true;
    float *samples =
        txf_field_fetch(probes->samples, txf_box_slab(probes->sheet, 2, 0, probes->waiting), error);
    if (!samples) return false;
    size_t row = values_a_moment(probes), moments = (size_t)probes->waiting;
    double *values = probes->series.values + probes->series.count * row;
    for (size_t moment = 0; moment < moments; moment++)
        for (size_t i = 0; i < (size_t)probes->tap_count; i++)
            add_weighted(values + moment * row + (size_t)probes->taps[i].probe * SAMPLE_CHANNELS,
                         probes->taps[i].weight,
                         samples + (moment * txf_box_cells(probes->sheet) + i) * SAMPLE_CHANNELS,
                         SAMPLE_CHANNELS);
    free(samples);
    probes->series.count += moments;
    probes->waiting = 0;
    const txf_communicator *ranks = probes->flow->site->ranks;
    return ranks->reduce(ranks, TXF_SUM, values, moments * row, error);
}

const txf_series *txf_probes_series(const txf_probes *probes) { return &probes->series; }

double *txf_probes_recall(txf_probes *probes, int64_t step, txf_error *error) {
    if (!make_room(probes, error)) return NULL;
    probes->last = probes->series.steps[probes->series.count] = step;
    return probes->series.values + probes->series.count++ * values_a_moment(probes);
}

bool txf_probes_interpolate(const txf_site *site, txf_field *field, double *values, txf_error *error) {
    size_t channels = (size_t)txf_field_layout(field)->channels, count = (size_t)site->setup->probe_count;
    memset(values, 0, count * channels * sizeof *values);
    for (size_t probe = 0; probe < count; probe++) {
        const txf_stencil *stencil = &site->setup->probes[probe];
        txf_box own = txf_box_intersect(txf_stencil_box(stencil), site->block);
        float cells[8 * TXF_MAX_CHANNELS];
        if (!txf_field_read(field, own, cells, error)) return false;
        TXF_EACH_CELL(cell, own)
        add_weighted(values + probe * channels,
                     stencil->weight[txf_box_index(txf_stencil_box(stencil), cell)],
                     cells + txf_box_index(own, cell) * channels, channels);
    }
    return site->ranks->reduce(site->ranks, TXF_SUM, values, count * channels, error);
}
