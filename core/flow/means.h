// Time means of every cell, accumulated on the device.
#pragma once

#include "core/flow/records.h"

typedef struct txf_means {
    const txf_flow *flow;
    const txf_plume *plume; // or NULL
    txf_field *field;       // with MEAN_CHANNELS channels
    txf_kernel *update;
    int64_t samples;
} txf_means;

double txf_means_bytes(const txf_site *site);

txf_means *txf_means_create(const txf_flow *flow, const txf_plume *plume, txf_error *error);
void txf_means_destroy(txf_means *means);

// `records` may be NULL.
bool txf_means_sample(txf_means *means, txf_records *records, txf_error *error);

// Samples if the setup asks for it at the flow's present step.
bool txf_means_sample_if_due(txf_means *means, txf_records *records, txf_error *error);
