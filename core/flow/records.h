// Statistics of the tracer that each have a field and a kernel of their own. The variance goes with the
// means. The others cover the whole run, and see every step of the plume.
#pragma once

#include "core/flow/plume.h"

extern const char *const txf_record_names[]; // by txf_record; also those of their kernels

typedef struct txf_records {
    const txf_setup *setup;
    const txf_plume *plume;
    txf_field *fields[TXF_RECORDS]; // NULL for those that are not kept; the first channel is the statistic
    txf_kernel *kernels[TXF_RECORDS];
} txf_records;

double txf_records_bytes(const txf_site *site);

// `means` is the field of the means, or NULL.
txf_records *txf_records_create(const txf_site *site, const txf_plume *plume, const txf_field *means,
                                txf_error *error);
void txf_records_destroy(txf_records *records);

// After the plume has advanced between those steps.
bool txf_records_expose(txf_records *records, int64_t from, int64_t to, txf_error *error);

// Before the means take the same sample.
bool txf_records_sample(txf_records *records, txf_field *means, const Observer *observer, txf_error *error);

// For the nth addend of a long_sum.
float txf_sum_noise(int64_t n);
