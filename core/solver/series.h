// Values at a growing number of moments in time.
#pragma once

#include <stdint.h>

#include "core/base/error.h"

// Start with the width, and zeros.
typedef struct txf_series {
    size_t width;   // values a moment
    size_t count;   // moments
    int64_t *steps; // of each
    double *values;
    size_t room;
} txf_series;

// Appends a moment, and returns its values, which are zeros. Those of earlier moments may move.
double *txf_series_add(txf_series *series, int64_t step, txf_error *error);

void txf_series_free(void *series);

// The mean of a column over the moments from one step up to another. NaN if there are none.
double txf_series_mean(const txf_series *series, size_t column, int64_t from, int64_t to);

// Steps between two examinations of the flow. Only then does the host wait for the device.
enum { TXF_CHECK_EVERY = 100 };

// The steps of the samples that wait on the device until then.
typedef struct txf_sample_queue {
    int count;
    int64_t steps[TXF_CHECK_EVERY + 2];
} txf_sample_queue;

// The most that can wait, with one sample every `stride` steps and one at the end.
static inline int txf_sample_queue_capacity(int64_t stride) { return (int)(TXF_CHECK_EVERY / stride) + 2; }

// The slot for a sample at that step, or -1 if the step has been sampled.
int txf_sample_queue_add(txf_sample_queue *queue, const txf_series *series, int64_t step);
