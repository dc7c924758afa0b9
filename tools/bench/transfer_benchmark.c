#include "tools/bench/transfer_benchmark.h"

#include <string.h>

typedef struct mover {
    txf_device *device;
    txf_transfer *transfer;
} mover;

static bool upload(void *context, txf_error *error) {
    const mover *m = context;
    return txf_transfer_write(m->transfer, error) && txf_device_finish(m->device, error);
}

static bool read_back(void *context, txf_error *error) {
    const mover *m = context;
    return txf_transfer_read(m->transfer, error) && txf_transfer_arrived(m->transfer, true, error);
}

static txf_transfer_times time_trip(mover m, size_t count, txf_error *error) {
    txf_transfer_times trip = {.bytes = (double)(count * sizeof(float))};
    txf_job job = {upload, &m, m.device, &txf_single_rank, .warm = true};
    float *values = txf_transfer_values(m.transfer);
    for (size_t i = 0; i < count; i++) values[i] = (float)i;
    trip.upload = txf_job_time(&job, error).median;
    memset(values, 0, count * sizeof *values);
    job.step = read_back;
    trip.readback = txf_job_time(&job, error).median;
    values = txf_transfer_values(m.transfer);
    for (size_t i = 0; i < count && !error->status; i++)
        if (values[i] != (float)i)
            txf_error_set(error, TXF_FAILED, "what was read back is not what was uploaded");
    return trip;
}

txf_transfer_times txf_benchmark_transfer(const txf_subdomain *subdomain, txf_error *error) {
    int width = 2 * txf_divide_up(txf_box_size(subdomain->block, 0), 2);
    txf_layout layout = {.box = txf_box_of_size(width, txf_box_size(subdomain->block, 1), TXF_MAX_CROSSING),
                         .channels = 1};
    txf_field *field = txf_field_create(subdomain->device, &layout, error);
    mover m = {subdomain->device, field ? txf_transfer_create(field, false, error) : NULL};
    txf_transfer_times trip =
        m.transfer ? time_trip(m, txf_box_cells(layout.box), error) : (txf_transfer_times){0};
    txf_transfer_destroy(m.transfer);
    txf_field_destroy(field);
    return trip;
}
