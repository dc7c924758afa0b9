#include "tools/bench/transfer_benchmark.h"

#include <string.h>

#include "core/solver/state.h"

typedef struct transfer_job {
    txf_device *device;
    txf_transfer *transfer;
} transfer_job;

static bool upload(void *context, txf_error *error) {
    const transfer_job *m = context;
    return txf_transfer_write(m->transfer, error) && txf_device_finish(m->device, error);
}

static bool read_back(void *context, txf_error *error) {
    const transfer_job *m = context;
    return txf_transfer_read(m->transfer, error) && txf_transfer_arrived(m->transfer, true, error);
}

static txf_transfer_times time_transfers(transfer_job m, size_t count, txf_error *error) {
    txf_transfer_times times = {.bytes = (double)(count * sizeof(float))};
    txf_job job = {upload, &m, m.device, &txf_single_rank, .warm = true};
    float *values = txf_transfer_values(m.transfer);
    for (size_t i = 0; i < count; i++) values[i] = (float)i;
    times.upload = txf_job_time(&job, error).median;
    memset(values, 0, count * sizeof *values);
    job.step = read_back;
    times.readback = txf_job_time(&job, error).median;
    values = txf_transfer_values(m.transfer);
    for (size_t i = 0; i < count && !error->status; i++)
        if (values[i] != (float)i)
            txf_error_set(error, TXF_FAILED, "what was read back is not what was uploaded");
    return times;
}

txf_transfer_times txf_benchmark_transfer(const txf_subdomain *subdomain, txf_error *error) {
    int width = 2 * txf_divide_up(txf_box_size(subdomain->block, 0), 2);
    txf_layout layout = {.box = txf_box_of_size(width, txf_box_size(subdomain->block, 1),
                                                txf_state_face_channels(TXF_POPULATIONS)),
                         .channels = 1};
    txf_field *field = txf_field_create(subdomain->device, &layout, error);
    transfer_job m = {subdomain->device, field ? txf_transfer_create(field, NULL, error) : NULL};
    txf_transfer_times times =
        m.transfer ? time_transfers(m, txf_box_cells(layout.box), error) : (txf_transfer_times){0};
    txf_transfer_destroy(m.transfer);
    txf_field_destroy(field);
    return times;
}
