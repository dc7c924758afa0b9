#include "core/solver/statistic_fields.h"

static txf_layout layout_of(const txf_subdomain *sub, txf_statistic s) {
    return (txf_layout){.box = sub->block, .channels = 1 + txf_statistics[s].more_channels};
}

double txf_statistic_fields_bytes(const txf_subdomain *sub) {
    double bytes = 0;
    for (txf_statistic s = 0; s < TXF_STATISTICS; s++) {
        txf_layout layout = layout_of(sub, s);
        if (sub->setup->statistics[s]) bytes += txf_layout_bytes(sub->device, &layout);
    }
    return bytes;
}

void txf_statistic_fields_create(txf_statistic_fields *self, txf_flow *flow, const int64_t *samples,
                                 txf_error *error) {
    self->flow = flow;
    for (txf_statistic s = 0; s < TXF_STATISTICS && !error->status; s++) {
        const txf_statistic_info *info = &txf_statistics[s];
        if (!flow->subdomain->setup->statistics[s]) continue;
        txf_field **slot = &self->fields[s];
        txf_declaration field = {info->kernel,
                                 TXF_LATTICE_UNITS,
                                 layout_of(flow->subdomain, s),
                                 .zeroed = true,
                                 .in_checkpoint = info->kernel,
                                 .samples = info->of_whole_run ? NULL : samples};
        txf_registry_add(flow->registry, slot, field, error);
        size_t bytes = info->of_whole_run ? sizeof(Exposure) : sizeof(Sampling);
        txf_pass_options options = {{info->kernel, .parameter_bytes = bytes}, {slot}, slot};
        for (int i = 0; i < TXF_COUNT(info->inputs); i++) {
            options.inputs[i + 1] = txf_registry_slot(flow->registry, info->inputs[i]);
            if (options.inputs[i + 1] == &flow->state)
                options.kernel.switches[0] = txf_subdomain_storage_switch(flow->subdomain);
        }
        self->passes[s] = txf_pass_create(flow->registry, options, error);
    }
}

static bool update(const txf_statistic_fields *self, bool of_whole_run, const void *parameters,
                   txf_error *error) {
    for (txf_statistic s = 0; s < TXF_STATISTICS; s++)
        if (self->passes[s] && txf_statistics[s].of_whole_run == of_whole_run)
            txf_pass_run(self->passes[s], self->flow->subdomain->block, parameters, error);
    return error->status == TXF_OK;
}

// Steps of the golden ratio cover the interval more evenly than chance would, so the roundings cancel sooner.
float txf_sum_noise(int64_t n) {
    return (float)((double)((uint64_t)n * 0x9e3779b97f4a7c15U >> 41) * 0x1p-23 - 0.5 + 0x1p-24);
}

bool txf_statistic_fields_step(const txf_statistic_fields *self, int64_t from, int64_t to, txf_error *error) {
    const txf_setup *setup = self->flow->subdomain->setup;
    int64_t window = setup->peak_window ? setup->peak_window : setup->plume_stride;
    from -= setup->spin_up_steps;
    to -= setup->spin_up_steps;
    if (from < 0) return true;
    Exposure exposure = {.steps = (float)(to - from),
                         .time = (float)to,
                         .noise = txf_sum_noise(from / setup->plume_stride),
                         .kept = from % window ? 1.0F : 0.0F,
                         .share = (float)(to - from) / (float)window,
                         .threshold = (float)setup->threshold};
    return from == to || update(self, true, &exposure, error);
}

bool txf_statistic_fields_sample(const txf_statistic_fields *self, const Sampling *sampling,
                                 txf_error *error) {
    return update(self, false, sampling, error);
}
