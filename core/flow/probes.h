// The probes over time. Samples collect on the device, and come to the host many at once.
#pragma once

#include "core/flow/plume.h"

typedef struct txf_probes txf_probes;

typedef struct txf_series {
    size_t count;   // moments in time
    int64_t *steps; // of each
    double *values; // [moment][probe][SAMPLE_CHANNELS]
} txf_series;

// `capacity` is the most samples that will be taken between two drains.
txf_probes *txf_probes_create(const txf_flow *flow, const txf_plume *plume, int capacity, txf_error *error);
void txf_probes_destroy(txf_probes *probes);

// Does nothing if this step has been sampled.
bool txf_probes_sample(txf_probes *probes, txf_error *error);

// Appends the samples on the device to the series, on all ranks.
bool txf_probes_drain(txf_probes *probes, txf_error *error);

const txf_series *txf_probes_series(const txf_probes *probes);

// Appends a moment that an earlier run sampled, and returns the place for its values.
double *txf_probes_recall(txf_probes *probes, int64_t step, txf_error *error);

// Interpolates a field of the block at every probe, over all ranks, into values[probe][channel].
bool txf_probes_interpolate(const txf_site *site, txf_field *field, double *values, txf_error *error);
