#include "core/simulation/copy_baseline.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "core/kernels/common/host.h"

typedef struct copier {
    txf_field *from, *to;
    txf_pass *pass;
} copier;

static bool copy_once(void *context, txf_error *error) {
    copier *c = context;
    bool ok = txf_pass_run(c->pass, txf_field_layout(c->from)->box, &(Factor){1}, error);
    txf_swap_fields(&c->from, &c->to);
    return ok;
}

static txf_timing time_copy(txf_job job, const txf_copy *copy, txf_error *error) {
    txf_registry registry = {.device = job.device};
    copier c = {copy->field, copy->spare, NULL};
    txf_kernel_options kernel = {"copy", .coarsen = copy->coarsen, .parameter_bytes = sizeof(Factor)};
    c.pass = txf_pass_create(&registry, (txf_pass_options){kernel, {&c.from}, &c.to}, error);
    txf_timing t = txf_job_time(&(txf_job){copy_once, &c, job.device, job.together, .warm = true}, error);
    txf_registry_clear(&registry);
    return t;
}

typedef struct host_copier {
    char *from, *to;
    size_t bytes;
} host_copier;

static bool copy_on_host(void *context, txf_error *error) {
    const host_copier *c = context;
#pragma omp parallel
    {
        size_t part = c->bytes / (size_t)omp_get_num_threads(), first = part * (size_t)omp_get_thread_num();
        memcpy(c->to + first, c->from + first, part);
    }
    return true;
}

// On the CPU the baseline is memcpy, which no kernel matches. Beyond the caches, time is proportional to
// size, so at most 1 GiB is copied and the time is scaled.
static txf_timing time_host_copy(txf_job job, double bytes, txf_error *error) {
    host_copier c = {.bytes = (size_t)fmin(bytes, 1 << 30)};
    c.from = txf_allocate(c.bytes, 1, error);
    c.to = txf_allocate(c.bytes, 1, error);
    // Touch the source first: unwritten pages all map to one page of zeros.
    if (c.from && c.to) copy_on_host(&(host_copier){c.to, c.from, c.bytes}, error);
    txf_timing t = txf_job_time(&(txf_job){copy_on_host, &c, job.device, job.together, .warm = true}, error);
    free(c.to);
    free(c.from);
    double scale = bytes / (double)c.bytes;
    return (txf_timing){.median = scale * t.median,
                        .min = scale * t.min,
                        .max = scale * t.max,
                        .low = scale * t.low,
                        .high = scale * t.high};
}

txf_rate txf_rate_of(txf_timing timing, double updates, double bytes) {
    double millions = updates / 1e6;
    return (txf_rate){millions / timing.median,
                      millions / timing.max,
                      millions / timing.min,
                      millions / timing.high,
                      millions / timing.low,
                      bytes,
                      millions / timing.median * bytes / 1e3};
}

txf_rate txf_copy_rate(txf_job job, const txf_copy *copy, double cells, txf_error *error) {
    const txf_layout *layout = txf_field_layout(copy->field);
    double bytes = (layout->format == TXF_FLOAT16 ? 2.0 : 4.0) * layout->channels;
    return txf_rate_of(txf_device_adapter(job.device)->is_gpu
                           ? time_copy(job, copy, error)
                           : time_host_copy(job, bytes * (double)txf_box_cells(layout->box), error),
                       cells, 2 * bytes);
}
