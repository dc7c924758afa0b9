#include "tools/ceiling.h"

#include <omp.h>

#include "core/kernels/host.h"

typedef struct copier {
    txf_kernel *kernel;
    txf_launch launch;
} copier;

static bool copy_once(void *context, txf_error *error) {
    copier *c = context;
    bool ok = txf_kernel_run(c->kernel, &c->launch, error);
    txf_field *written = c->launch.output;
    c->launch.output = c->launch.inputs[0];
    c->launch.inputs[0] = written;
    return ok;
}

static txf_timing time_copy(txf_job job, const txf_copy *copy, txf_error *error) {
    txf_kernel_options options = {.name = "copy",
                                  .light = copy->light,
                                  .inputs = {copy->field},
                                  .output = copy->field,
                                  .parameter_bytes = sizeof(Gain)};
    copier c = {txf_kernel_create(job.device, &options, error),
                {.inputs = {copy->field},
                 .output = copy->spare,
                 .region = txf_region_of(txf_field_layout(copy->field)->box),
                 .parameters = &(Gain){1}}};
    txf_timing timing =
        txf_job_time(&(txf_job){copy_once, &c, job.device, job.together, .warm = true}, error);
    txf_kernel_destroy(c.kernel);
    return timing;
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

// No kernel on the host's processor copies as fast as memcpy, so that is the ceiling there. Beyond the
// caches, a part of the bytes takes its part of the time.
static txf_timing time_host_copy(txf_job job, double bytes, txf_error *error) {
    host_copier c = {.bytes = (size_t)fmin(bytes, 1 << 30)};
    c.from = txf_allocate(c.bytes, 1, error);
    c.to = txf_allocate(c.bytes, 1, error);
    // Pages that were never written are all one page of zeros.
    if (c.from && c.to) copy_on_host(&(host_copier){c.to, c.from, c.bytes}, error);
    txf_timing t = txf_job_time(&(txf_job){copy_on_host, &c, job.device, job.together, .warm = true}, error);
    free(c.to);
    free(c.from);
    double scale = bytes / (double)c.bytes;
    return (txf_timing){.median = scale * t.median, .least = scale * t.least, .most = scale * t.most};
}

txf_rate txf_rate_of(txf_timing timing, double updates, double bytes) {
    double millions = updates / 1e6;
    return (txf_rate){millions / timing.median, millions / timing.most, millions / timing.least, bytes,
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
