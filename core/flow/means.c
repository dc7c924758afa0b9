#include "core/flow/means.h"

#include <stdlib.h>

static txf_layout layout_of(const txf_site *site) {
    return (txf_layout){.box = site->block, .channels = MEAN_CHANNELS};
}

static txf_layout batches_layout(const txf_site *site) {
    return (txf_layout){.box = site->block, .channels = site->setup->plume_stride ? 4 : 2};
}

double txf_means_bytes(const txf_site *site) {
    txf_layout means = layout_of(site), batches = batches_layout(site);
    return txf_layout_bytes(site->device, &means) + txf_layout_bytes(site->device, &batches);
}

static bool create_batches(txf_means *means, txf_error *error) {
    const txf_site *site = means->flow->site;
    means->batches =
        txf_field_named(txf_field_create_zeros(site->device, batches_layout(site), error), "batches");
    txf_kernel_options options = {.name = "batches",
                                  .switches = {means->plume ? "TRACER" : NULL},
                                  .inputs = {means->batches, means->field},
                                  .output = means->batches,
                                  .parameter_bytes = sizeof(Batch)};
    if (means->batches) means->end_batch = txf_kernel_create(site->device, &options, error);
    return means->end_batch != NULL;
}

txf_means *txf_means_create(const txf_flow *flow, const txf_plume *plume, txf_error *error) {
    txf_means *means = txf_allocate(1, sizeof *means, error);
    if (!means) return NULL;
    const txf_site *site = flow->site;
    txf_layout layout = layout_of(site);
    *means = (txf_means){.flow = flow,
                         .plume = plume,
                         .first_batch = 1,
                         .field = txf_field_named(txf_field_create(site->device, &layout, error), "means")};
    txf_kernel_options options = {
        .name = "means",
        .switches = {txf_site_storage_switch(site), plume ? "TRACER" : NULL},
        .inputs = {flow->state, flow->kinds, means->field, txf_plume_concentration(plume)},
        .output = means->field,
        .parameter_bytes = sizeof(Observer)};
    if (means->field && txf_field_fill(means->field, 0, error))
        means->update = txf_kernel_create(site->device, &options, error);
    if (means->update && create_batches(means, error)) return means;
    txf_means_destroy(means);
    return NULL;
}

void txf_means_destroy(txf_means *means) {
    if (!means) return;
    txf_kernel_destroy(means->end_batch);
    txf_field_destroy(means->batches);
    txf_kernel_destroy(means->update);
    txf_field_destroy(means->field);
    free(means);
}

// Each batch adds a quarter to the samples, and counts by its length. So whenever a run ends, its errors rest
// on about nine batches, each long beside the eddies if the whole average is.
static int64_t batch_end(int64_t start) { return start + 1 + start / 4; }

double txf_means_error_factor(const txf_means *means) {
    enum { FEWEST_BATCHES = 4 };
    int64_t needed = means->first_batch;
    for (int i = 0; i < FEWEST_BATCHES; i++) needed = batch_end(needed);
    return means->samples >= needed ? 1 / (double)means->samples : (double)NAN;
}

static bool end_batch_if_due(txf_means *means, txf_error *error) {
    int64_t start = means->first_batch, end = start;
    while (end < means->samples) end = batch_end(start = end);
    if (end != means->samples) return true;
    double length = (double)(end - start);
    Batch batch = {0}; // which only notes the means
    if (length > 0)
        batch = (Batch){.gain = (float)((double)start * (double)end / length),
                        .weight = (float)(length / (double)(end - means->first_batch))};
    txf_launch launch = {.inputs = {means->batches, means->field},
                         .output = means->batches,
                         .region = txf_region_of(means->flow->site->block),
                         .parameters = &batch};
    return txf_kernel_run(means->end_batch, &launch, error);
}

bool txf_means_sample(txf_means *means, txf_records *records, txf_error *error) {
    const txf_flow *flow = means->flow;
    Observer observer = txf_flow_observer(flow, 1 / (double)++means->samples);
    observer.noise = txf_sum_noise(means->samples);
    txf_launch launch = {
        .inputs = {flow->state, flow->kinds, means->field, txf_plume_concentration(means->plume)},
        .output = means->field,
        .region = txf_region_of(flow->site->block),
        .parameters = &observer};
    return (!records || txf_records_sample(records, means->field, &observer, error)) &&
           txf_kernel_run(means->update, &launch, error) && end_batch_if_due(means, error);
}

bool txf_means_sample_if_due(txf_means *means, txf_records *records, txf_error *error) {
    const txf_setup *setup = means->flow->site->setup;
    int64_t step = means->flow->steps;
    return step < setup->mean_from || !txf_setup_is_due(setup, step, setup->mean_stride) ||
           txf_means_sample(means, records, error);
}
