#include "core/flow/means.h"

#include <stdlib.h>

static txf_layout layout_of(const txf_site *site) {
    return (txf_layout){.box = site->block, .channels = MEAN_CHANNELS};
}

double txf_means_bytes(const txf_site *site) {
    txf_layout layout = layout_of(site);
    return txf_layout_bytes(site->device, &layout);
}

txf_means *txf_means_create(const txf_flow *flow, const txf_plume *plume, txf_error *error) {
    txf_means *means = txf_allocate(1, sizeof *means, error);
    if (!means) return NULL;
    const txf_site *site = flow->site;
    txf_layout layout = layout_of(site);
    *means = (txf_means){.flow = flow,
                         .plume = plume,
                         .field = txf_field_named(txf_field_create(site->device, &layout, error), "means")};
    txf_kernel_options options = {
        .name = "means",
        .switches = {txf_site_storage_switch(site), plume ? "TRACER" : NULL},
        .inputs = {flow->state, flow->kinds, means->field, txf_plume_concentration(plume)},
        .output = means->field,
        .parameter_bytes = sizeof(Observer)};
    if (means->field && txf_field_fill(means->field, 0, error))
        means->update = txf_kernel_create(site->device, &options, error);
    if (means->update) return means;
    txf_means_destroy(means);
    return NULL;
}

void txf_means_destroy(txf_means *means) {
    if (!means) return;
    txf_kernel_destroy(means->update);
    txf_field_destroy(means->field);
    free(means);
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
           txf_kernel_run(means->update, &launch, error);
}

bool txf_means_sample_if_due(txf_means *means, txf_records *records, txf_error *error) {
    const txf_setup *setup = means->flow->site->setup;
    int64_t step = means->flow->steps;
    return step == 0 || step < setup->mean_from || step % setup->mean_stride != 0 ||
           txf_means_sample(means, records, error);
}
