// Timing of a job: a warm-up, then the median of several runs, each long enough to be reliable.
#pragma once

#include "core/parallel/partition.h"

enum { TXF_TIMINGS = 7 };

typedef struct txf_job {
    bool (*step)(void *context, txf_error *error); // queues the work once; called an even number of times
    void *context;
    txf_device *device;
    const txf_communicator *together; // ranks that start and stop as one
    txf_exchange_times *meter;        // where the halo exchange accumulates its times, or NULL
    bool warm;                        // the device has just been busy, so its clock is up
} txf_job;

// Seconds a step.
typedef struct txf_timing {
    double median, min, max;
    txf_exchange_times parts; // the halo exchange's parts of the median, as a mean over the ranks
} txf_timing;

txf_timing txf_job_time(const txf_job *job, txf_error *error);
