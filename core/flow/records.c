#include "core/flow/records.h"

#include <stdlib.h>

const char *const txf_record_names[] = {
    [TXF_VARIANCE] = "variance", [TXF_PEAK] = "peak", [TXF_DOSAGE] = "dosage", [TXF_ARRIVAL] = "arrival"};

static txf_layout layout_of(const txf_site *site, txf_record record) {
    return (txf_layout){.box = site->block, .channels = record == TXF_PEAK ? 2 : 1};
}

double txf_records_bytes(const txf_site *site) {
    double bytes = 0;
    for (txf_record record = 0; record < TXF_RECORDS; record++) {
        txf_layout layout = layout_of(site, record);
        if (site->setup->records[record]) bytes += txf_layout_bytes(site->device, &layout);
    }
    return bytes;
}

txf_records *txf_records_create(const txf_site *site, const txf_plume *plume, const txf_field *means,
                                txf_error *error) {
    txf_records *records = txf_allocate(1, sizeof *records, error);
    if (!records) return NULL;
    *records = (txf_records){.setup = site->setup, .plume = plume};
    for (txf_record record = 0; record < TXF_RECORDS && !error->status; record++) {
        if (!site->setup->records[record]) continue;
        txf_field *field = records->fields[record] = txf_field_named(
            txf_field_create_zeros(site->device, layout_of(site, record), error), txf_record_names[record]);
        bool variance = record == TXF_VARIANCE;
        txf_kernel_options options = {
            .name = txf_record_names[record],
            .inputs = {field, txf_plume_concentration(plume), variance ? means : NULL},
            .output = field,
            .parameter_bytes = variance ? sizeof(Observer) : sizeof(Exposure)};
        if (field) records->kernels[record] = txf_kernel_create(site->device, &options, error);
    }
    if (!error->status) return records;
    txf_records_destroy(records);
    return NULL;
}

void txf_records_destroy(txf_records *records) {
    for (int i = 0; records && i < TXF_RECORDS; i++) {
        txf_kernel_destroy(records->kernels[i]);
        txf_field_destroy(records->fields[i]);
    }
    free(records);
}

static bool update(txf_records *records, txf_record record, txf_field *means, const void *parameters,
                   txf_error *error) {
    txf_field *field = records->fields[record];
    if (!field) return true;
    txf_launch launch = {.inputs = {field, txf_plume_concentration(records->plume), means},
                         .output = field,
                         .region = txf_region_of(txf_field_layout(field)->box),
                         .parameters = parameters};
    return txf_kernel_run(records->kernels[record], &launch, error);
}

// Steps of the golden ratio cover the interval more evenly than chance would, so the roundings cancel sooner.
float txf_sum_noise(int64_t n) {
    return (float)((double)((uint64_t)n * 0x9e3779b97f4a7c15U >> 41) * 0x1p-23 - 0.5 + 0x1p-24);
}

bool txf_records_expose(txf_records *records, int64_t from, int64_t to, txf_error *error) {
    const txf_setup *setup = records->setup;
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
    for (txf_record record = TXF_PEAK; from < to && record < TXF_RECORDS; record++)
        if (!update(records, record, NULL, &exposure, error)) return false;
    return true;
}

bool txf_records_sample(txf_records *records, txf_field *means, const Observer *observer, txf_error *error) {
    return update(records, TXF_VARIANCE, means, observer, error);
}
