#include "tools/timing.h"

#include <stdlib.h>

#include "core/base/host.h"

// In seconds. An idle GPU takes a second or more to reach its full clock.
static const double GPU_WARM_UP = 1.5, WARM_UP = 0.1, TIMING = 0.05;

static const double AMPLITUDE = 0.05;

txf_setup txf_timing_setup(int x, int y, int z) {
    return (txf_setup){.cells = {x, y, z}, .viscosity = 0.05, .smagorinsky = TXF_SMAGORINSKY};
}

static double wave_at(const txf_setup *setup, int z) {
    return AMPLITUDE * sin(2 * M_PI * (z + 0.5) / setup->cells[2]);
}

static Moments shear_wave(const void *setup, const int cell[3]) {
    return boosted(at_rest(), vector((float)wave_at(setup, cell[2]), 0, 0));
}

// The relative error of the velocity along each block's diagonal.
static double wave_error(const txf_flow *flow, txf_error *error) {
    const txf_site *site = flow->site;
    const txf_setup *setup = site->setup;
    double k = 2 * M_PI / setup->cells[2], decay = exp(-setup->viscosity * k * k * (double)flow->steps),
           sums[2] = {0};
    for (int i = 0; i < txf_box_size(site->block, 2); i++) {
        txf_box cell = {0};
        for (int axis = 0; axis < 3; axis++) {
            int place = site->block.lo[axis] + i % txf_box_size(site->block, axis);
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

typedef struct subject {
    txf_flow *flow;
    txf_kernel *copy; // NULL to time the flow
    const txf_communicator *together;
} subject;

// The seconds that the slowest rank took for so many steps.
static double time_steps(const subject *s, int steps, txf_error *error) {
    txf_flow *flow = s->flow;
    txf_field *fields[] = {flow->state, flow->spare};
    s->together->agree(s->together, error);
    double began = txf_host_seconds();
    for (int i = 0; i < steps && !error->status; i++) {
        txf_launch launch = {.inputs = {fields[i % 2]},
                             .output = fields[1 - i % 2],
                             .region = txf_region_of(flow->site->block),
                             .parameters = &(Gain){1}};
        if (s->copy)
            txf_kernel_run(s->copy, &launch, error);
        else
            txf_flow_step(flow, error);
    }
    txf_device_finish(flow->site->device, error);
    double seconds = txf_host_seconds() - began;
    s->together->reduce(s->together, TXF_MAXIMUM, &seconds, 1, error);
    return seconds;
}

// Returns the steps that make a timing.
static int warm_up(const subject *s, bool warm, txf_error *error) {
    double wanted = txf_device_adapter(s->flow->site->device)->is_gpu && !warm ? GPU_WARM_UP : WARM_UP;
    s->together->reduce(s->together, TXF_MAXIMUM, &wanted, 1, error);
    time_steps(s, 2, error); // drivers put off some of their compiling until now
    int steps = 2;
    for (double spent = 0, seconds = 0; (spent < wanted || seconds < TIMING) && !error->status;
         spent += seconds) {
        if (seconds < TIMING) steps *= 2;
        seconds = time_steps(s, steps, error);
    }
    return steps;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static txf_timing measure(const subject *s, const txf_trial *trial, txf_error *error) {
    int steps = warm_up(s, trial->warm, error);
    txf_meter unread, *meter = trial->meter ? trial->meter : &unread;
    *meter = (txf_meter){0};
    double times[TXF_TIMINGS], total = 0;
    for (int i = 0; i < TXF_TIMINGS; i++) {
        times[i] = time_steps(s, steps, error) / steps;
        total += times[i] * steps;
    }
    qsort(times, TXF_TIMINGS, sizeof *times, by_value);
    txf_timing timing = {.median = times[TXF_TIMINGS / 2],
                         .least = times[0],
                         .most = times[TXF_TIMINGS - 1],
                         .steps = s->flow->steps};
    double parts[] = {meter->gather, meter->readback, meter->network, meter->upload},
           scale = timing.median / total / s->together->size;
    s->together->reduce(s->together, TXF_SUM, parts, 4, error);
    timing.parts = (txf_meter){scale * parts[0], scale * parts[1], scale * parts[2], scale * parts[3]};
    return timing;
}

txf_timing txf_trial_run(const txf_trial *trial, txf_error *error) {
    const txf_site *site = trial->site;
    subject s = {.flow = txf_flow_create(site, error),
                 .together = trial->together ? trial->together : site->ranks};
    if (s.flow && txf_flow_set(s.flow, shear_wave, site->setup, error) && trial->copies) {
        txf_kernel_options copy = {.name = "copy",
                                   .inputs = {s.flow->state},
                                   .output = s.flow->state,
                                   .parameter_bytes = sizeof(Gain)};
        s.copy = txf_kernel_create(site->device, &copy, error);
    }
    txf_timing timing = {0};
    if (s.flow && !error->status) timing = measure(&s, trial, error);
    if (s.flow && !error->status) timing.wrong = wave_error(s.flow, error);
    if (!(timing.wrong < 0.02))
        txf_error_set(error, TXF_FAILED, "the result is wrong: a shear wave is off by %.2g of its amplitude",
                      timing.wrong);
    txf_kernel_destroy(s.copy);
    txf_flow_destroy(s.flow);
    return timing;
}
