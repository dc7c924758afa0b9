#include "core/solver/means.h"

static txf_layout layout_of(const txf_subdomain *subdomain) {
    return (txf_layout){.box = subdomain->block, .channels = MEAN_CHANNELS};
}

static txf_layout batches_layout(const txf_subdomain *subdomain) {
    return (txf_layout){.box = subdomain->block, .channels = subdomain->setup->plume_stride ? 4 : 2};
}

double txf_means_bytes(const txf_subdomain *subdomain) {
    txf_layout means = layout_of(subdomain), batches = batches_layout(subdomain);
    return txf_layout_bytes(subdomain->device, &means) + txf_layout_bytes(subdomain->device, &batches);
}

txf_means *txf_means_create(txf_flow *flow, txf_error *error) {
    txf_means *means =
        error->status ? NULL : txf_pool_allocate(&flow->registry->pool, 1, sizeof *means, error);
    if (!means) return NULL;
    const txf_subdomain *subdomain = flow->subdomain;
    txf_registry *registry = flow->registry;
    *means = (txf_means){flow, .first_batch = 1};
    txf_registry_add(registry, &means->field,
                     (txf_declaration){"means", TXF_LATTICE_UNITS, layout_of(subdomain), .zeroed = true,
                                       .in_checkpoint = "means", .samples = &means->samples},
                     error);
    txf_registry_add(registry, &means->batches,
                     (txf_declaration){"batches", TXF_LATTICE_UNITS, batches_layout(subdomain),
                                       .zeroed = true, .in_checkpoint = "batches",
                                       .samples = &means->samples},
                     error);
    txf_field **tracer = txf_registry_slot(registry, "concentration");
    txf_kernel_options update = {
        "means", .switches = {txf_subdomain_storage_switch(subdomain), tracer ? "TRACER" : NULL},
        .parameter_bytes = sizeof(Sampling)};
    txf_kernel_options end_batch = {"batch_means", .switches = {tracer ? "TRACER" : NULL},
                                    .parameter_bytes = sizeof(Batch)};
    means->update = txf_pass_create(
        registry,
        (txf_pass_options){update, {&flow->state, &flow->flags, &means->field, tracer}, &means->field},
        error);
    means->end_batch = txf_pass_create(
        registry, (txf_pass_options){end_batch, {&means->batches, &means->field}, &means->batches}, error);
    return means;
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
    return txf_pass_run(means->end_batch, means->flow->subdomain->block, &batch, error);
}

bool txf_means_sample(txf_means *means, const txf_statistic_fields *statistics, txf_error *error) {
    const txf_flow *flow = means->flow;
    Sampling sampling = txf_flow_sampling(flow, 1 / (double)++means->samples);
    sampling.noise = txf_sum_noise(means->samples);
    return txf_statistic_fields_sample(statistics, &sampling, error) &&
           txf_pass_run(means->update, flow->subdomain->block, &sampling, error) &&
           end_batch_if_due(means, error);
}

bool txf_means_sample_if_due(txf_means *means, const txf_statistic_fields *statistics, txf_error *error) {
    const txf_setup *setup = means->flow->subdomain->setup;
    int64_t step = means->flow->steps;
    return step < setup->mean_from || !txf_setup_is_due(setup, step, setup->mean_stride) ||
           txf_means_sample(means, statistics, error);
}
