#include "tools/trial.h"

#include <stdlib.h>

#include "core/flow/solver.h"

static const double AMPLITUDE = 0.05, NOISE = 5e-4;

txf_setup txf_trial_setup(int x, int y, int z) {
    return (txf_setup){.cells = {x, y, z}, .viscosity = 0.05, .smagorinsky = TXF_SMAGORINSKY};
}

txf_box txf_trial_section(const txf_site *site) {
    int middle = (site->block.lo[1] + site->block.hi[1]) / 2;
    return txf_box_slab(site->block, 1, middle, middle + 1);
}

// ---- A flow, and a copy of it

// A step of the job is `stride` steps of the flow.
static txf_outcome time_flow(const txf_trial *trial, txf_job job, const txf_flow *flow, int stride,
                             txf_error *error) {
    const txf_site *site = flow->site;
    job.device = site->device;
    job.together = trial->together ? trial->together : site->ranks;
    job.meter = trial->meter;
    job.warm = trial->warm;
    while (trial->section && flow->steps < TXF_SECTION_STEPS && !error->status) job.step(job.context, error);
    if (trial->section && !error->status)
        txf_flow_read(flow, txf_trial_section(site), SAMPLE_CHANNELS, trial->section, error);

    double cells = (double)txf_box_cells(site->domain.box);
    double bytes = 2.0 * (site->precision == TXF_FLOAT16 ? 2 : 4) * txf_state_channels(site->storage);
    txf_outcome outcome = {.timing = txf_job_time(&job, error)};
    outcome.steps = flow->steps;
    outcome.flow = txf_rate_of(outcome.timing, cells * stride, bytes + 1); // the cell's kind is a byte
    if (trial->with_copy && !error->status) {
        outcome.copy = txf_copy_rate(job, &(txf_copy){flow->state, flow->spare, false}, cells, error);
        outcome.share = outcome.flow.gigabytes / outcome.copy.gigabytes;
    }
    return outcome;
}

// ---- The shear wave

static double wave_at(const txf_setup *setup, int z) {
    return AMPLITUDE * sin(2 * M_PI * (z + 0.5) / setup->cells[2]);
}

// The relative error of the velocity along each block's diagonal.
static double wave_error(const txf_flow *flow, txf_error *error) {
    const txf_site *site = flow->site;
    const txf_setup *setup = site->setup;
    double k = 2 * M_PI / setup->cells[2], decay = exp(-setup->viscosity * k * k * (double)(flow->steps - 1)),
           sums[2] = {0};
    for (int i = 0, slices = txf_box_size(site->block, 2); i < slices; i++) {
        txf_box cell = {0};
        for (int axis = 0; axis < 3; axis++) {
            int place = site->block.lo[axis] + i * txf_box_size(site->block, axis) / slices;
            cell = txf_box_slab(cell, axis, place, place + 1);
        }
        float seen[SAMPLE_CHANNELS];
        if (!txf_flow_read(flow, cell, SAMPLE_CHANNELS, seen, error)) return NAN;
        sums[0] += pow((double)seen[SEEN_VELOCITY] - decay * wave_at(setup, cell.lo[2]), 2);
        sums[1] += pow(wave_at(setup, cell.lo[2]), 2);
    }
    site->ranks->reduce(site->ranks, TXF_SUM, sums, 2, error);
    return sqrt(sums[0] / sums[1]);
}

static bool stir(txf_flow *flow, txf_error *error) {
    const txf_site *site = flow->site;
    txf_kernel_options options = {.name = "stir",
                                  .switches = {txf_site_storage_switch(site)},
                                  .inputs = {flow->spare, flow->kinds},
                                  .output = flow->state,
                                  .parameter_bytes = sizeof(Gain)};
    txf_kernel *kernel = txf_kernel_create(site->device, &options, error);
    txf_launch launch = {.inputs = {flow->spare, flow->kinds},
                         .output = flow->state,
                         .region = txf_region_of(site->block),
                         .parameters = &(Gain){(float)NOISE}};
    if (kernel && txf_kernel_run(kernel, &launch, error)) txf_device_finish(site->device, error);
    txf_kernel_destroy(kernel);
    return txf_flow_restart(flow, 0, error);
}

static bool step_flow(void *flow, txf_error *error) { return txf_flow_step(flow, error); }

txf_outcome txf_trial_wave(const txf_trial *trial, txf_error *error) {
    // The wave is a wind that rises in one step, so the host need not write the lattice.
    txf_site site = *trial->site;
    txf_setup setup = *site.setup;
    double *wave = txf_allocate((size_t)setup.cells[2], sizeof *wave, error);
    for (int z = 0; wave && z < setup.cells[2]; z++) wave[z] = wave_at(&setup, z);
    setup.profile = wave;
    setup.heading[0] = 1;
    setup.ramp_steps = 1;
    site.setup = &setup;

    txf_outcome outcome = {0};
    txf_flow *flow = txf_flow_create(&site, error);
    if (txf_site_agree(&site, error) && flow && stir(flow, error))
        outcome = time_flow(trial, (txf_job){.step = step_flow, .context = flow}, flow, 1, error);
    if (flow && !error->status) outcome.wrong = wave_error(flow, error);
    if (!(outcome.wrong < 0.02))
        txf_error_set(error, TXF_FAILED, "the result is wrong: a shear wave is off by %.2g of its amplitude",
                      outcome.wrong);
    txf_flow_destroy(flow);
    free(wave);
    return outcome;
}

// ---- A case

// The flow's steps from one of the plume, or one sample of the means, to the next.
static int stride_of(const txf_setup *setup) {
    return txf_max(txf_max(setup->plume_stride, setup->mean_stride), 1);
}

static bool step_solver(void *context, txf_error *error) {
    txf_solver *solver = context;
    for (int i = 0; i < stride_of(solver->site.setup) && !error->status; i++) txf_solver_step(solver, error);
    return error->status == TXF_OK;
}

txf_outcome txf_trial_case(const txf_trial *trial, txf_error *error) {
    txf_site site = *trial->site;
    txf_setup setup = *site.setup;
    // A plume costs nothing until its first release.
    txf_emitter *emitters = txf_allocate((size_t)setup.emitter_count, sizeof *emitters, error);
    for (int i = 0; emitters && i < setup.emitter_count; i++) {
        emitters[i] = setup.emitters[i];
        emitters[i].start = 0;
    }
    setup.emitters = emitters;
    setup.ramp_steps = txf_min(setup.ramp_steps, TXF_SECTION_STEPS);
    setup.mean_from = setup.spin_up_steps = 0;
    site.setup = &setup;

    txf_outcome outcome = {0};
    txf_solver *solver = emitters ? txf_solver_create(&site, error) : NULL;
    if (solver)
        outcome = time_flow(trial, (txf_job){.step = step_solver, .context = solver}, solver->flow,
                            stride_of(&setup), error);
    if (solver && !error->status) txf_solver_examine(solver, error);
    txf_solver_destroy(solver);
    free(emitters);
    return outcome;
}

// ---- Between the device and the host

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

static txf_trip time_trip(mover m, size_t count, txf_error *error) {
    txf_trip trip = {.bytes = (double)(count * sizeof(float))};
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

txf_trip txf_trial_transfer(const txf_site *site, txf_error *error) {
    int width = 2 * txf_divide_up(txf_box_size(site->block, 0), 2);
    txf_layout layout = {.box = txf_box_of_size(width, txf_box_size(site->block, 1), TXF_MAX_CROSSING),
                         .channels = 1};
    txf_field *field = txf_field_create(site->device, &layout, error);
    mover m = {site->device, field ? txf_transfer_create(field, false, error) : NULL};
    txf_trip trip = m.transfer ? time_trip(m, txf_box_cells(layout.box), error) : (txf_trip){0};
    txf_transfer_destroy(m.transfer);
    txf_field_destroy(field);
    return trip;
}
