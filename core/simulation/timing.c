#include "core/simulation/timing.h"

#include <stdlib.h>

#include "core/base/host.h"

// In seconds. An idle GPU takes a second or more to reach its full clock.
static const double GPU_WARM_UP = 1.5, WARM_UP = 0.05, TIMING = 0.025;

// The seconds that the slowest rank took for so many steps.
static double time_steps(const txf_job *job, int steps, txf_error *error) {
    job->together->agree(job->together, error);
    double began = txf_host_seconds();
    for (int i = 0; i < steps && !error->status; i++) job->step(job->context, error);
    txf_device_finish(job->device, error);
    double seconds = txf_host_seconds() - began;
    job->together->reduce(job->together, TXF_MAXIMUM, &seconds, 1, error);
    return seconds;
}

// Returns the number of steps for one timing.
static int warm_up(const txf_job *job, txf_error *error) {
    double wanted = txf_device_adapter(job->device)->is_gpu && !job->warm ? GPU_WARM_UP : WARM_UP;
    job->together->reduce(job->together, TXF_MAXIMUM, &wanted, 1, error);
    time_steps(job, 2, error); // drivers put off some of their compiling until now
    int steps = 2;
    for (double spent = 0, seconds = 0; (spent < wanted || seconds < TIMING) && !error->status;
         spent += seconds) {
        if (seconds < TIMING) steps *= 2;
        seconds = time_steps(job, steps, error);
    }
    return steps;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

txf_timing txf_job_time(const txf_job *job, txf_error *error) {
    int steps = warm_up(job, error);
    txf_exchange_times unread, *meter = job->meter ? job->meter : &unread;
    *meter = (txf_exchange_times){0};
    double times[TXF_TIMINGS], total = 0;
    for (int i = 0; i < TXF_TIMINGS; i++) {
        times[i] = time_steps(job, steps, error) / steps;
        total += times[i] * steps;
    }
    qsort(times, TXF_TIMINGS, sizeof *times, by_value);
    txf_timing timing = {.median = times[TXF_TIMINGS / 2], .min = times[0], .max = times[TXF_TIMINGS - 1]};
    double sum[] = {meter->gather, meter->readback, meter->network, meter->upload},
           scale = timing.median / total / job->together->size;
    job->together->reduce(job->together, TXF_SUM, sum, 4, error);
    timing.parts = (txf_exchange_times){scale * sum[0], scale * sum[1], scale * sum[2], scale * sum[3]};
    return timing;
}
