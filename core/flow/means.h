// Time means of every cell and their standard errors, accumulated on the device.
#pragma once

#include "core/flow/records.h"

typedef struct txf_means {
    const txf_flow *flow;
    const txf_plume *plume; // or NULL
    txf_field *field;       // with MEAN_CHANNELS channels
    txf_field *batches;     // kernels/batches.h gives its channels
    txf_kernel *update, *end_batch;
    int64_t samples;
    int64_t first_batch; // the number of samples at which the first batch begins
} txf_means;

double txf_means_bytes(const txf_site *site);

txf_means *txf_means_create(const txf_flow *flow, const txf_plume *plume, txf_error *error);
void txf_means_destroy(txf_means *means);

// Whether there is more than an instant in them. Accepts NULL.
static inline bool txf_means_exist(const txf_means *means) { return means && means->samples > 1; }

// Times a quantity's second channel in `batches`, this is the square of the standard error of its mean. It is
// NaN until there are enough batches.
double txf_means_error_factor(const txf_means *means);

// `records` may be NULL.
bool txf_means_sample(txf_means *means, txf_records *records, txf_error *error);

// Samples if the setup asks for it at the flow's present step.
bool txf_means_sample_if_due(txf_means *means, txf_records *records, txf_error *error);
