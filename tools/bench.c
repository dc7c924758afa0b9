// The speed of the flow on a periodic cube, beside that of a kernel which only copies the same fields.
#include <stdlib.h>

#include "core/base/host.h"
#include "tools/plan.h"

enum { REPEATS = 7 };

// An idle GPU takes a second or more to reach its full clock.
static const double WARM_UP_SECONDS = 1.5, REPEAT_SECONDS = 0.2;

// The flow is a shear wave, whose decay is known, so that the result of what was timed can be checked.
static const double AMPLITUDE = 0.05;

typedef struct subject {
    txf_flow *flow;
    txf_kernel *copy; // NULL to time the flow
} subject;

typedef struct speed {
    double median, least, most; // MLUPS
} speed;

static double wave_at(const txf_setup *setup, int z) {
    return AMPLITUDE * sin(2 * M_PI * (z + 0.5) / setup->cells[2]);
}

static Moments shear_wave(const void *setup, const int cell[3]) {
    return boosted(at_rest(), vector((float)wave_at(setup, cell[2]), 0, 0));
}

// Returns the seconds that so many steps took.
static double time_steps(const subject *s, int steps, txf_error *error) {
    txf_flow *flow = s->flow;
    txf_field *fields[] = {flow->state, flow->spare};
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
    return txf_host_seconds() - began;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static speed measure(const subject *s, txf_error *error) {
    int steps = 2;
    for (double warm = 0; warm < WARM_UP_SECONDS && !error->status;) {
        double seconds = time_steps(s, steps, error);
        warm += seconds;
        if (seconds < REPEAT_SECONDS / 2) steps *= 2;
    }
    double mlups[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        mlups[i] = (double)txf_box_cells(s->flow->site->block) * steps / time_steps(s, steps, error) / 1e6;
    qsort(mlups, REPEATS, sizeof *mlups, by_value);
    return (speed){mlups[REPEATS / 2], mlups[0], mlups[REPEATS - 1]};
}

// The relative error of the velocity along the domain's diagonal.
static double wave_error(const txf_flow *flow, txf_error *error) {
    const txf_setup *setup = flow->site->setup;
    double k = 2 * M_PI / setup->cells[2], decay = exp(-setup->viscosity * k * k * (double)flow->steps),
           wrong = 0, right = 0;
    for (int i = 0; i < setup->cells[2]; i++) {
        float seen[SAMPLE_CHANNELS];
        if (!txf_flow_read(flow, (txf_box){{i, i, i}, {i + 1, i + 1, i + 1}}, SAMPLE_CHANNELS, seen, error))
            return NAN;
        wrong += pow((double)seen[SEEN_VELOCITY] - decay * wave_at(setup, i), 2);
        right += pow(wave_at(setup, i), 2);
    }
    return sqrt(wrong / right);
}

static void report(const char *name, speed measured, double bytes) {
    printf("%-10s%.1f MLUPS (%.1f to %.1f), %.1f GB/s at %.0f bytes an update\n", name, measured.median,
           measured.least, measured.most, measured.median * bytes / 1e3, bytes);
}

static bool compare(txf_flow *flow, txf_error *error) {
    if (!txf_flow_set(flow, shear_wave, flow->site->setup, error)) return false;
    speed stepping = measure(&(subject){.flow = flow}, error);
    double wrong = wave_error(flow, error);
    if (!(wrong < 0.02))
        return txf_fail(error, TXF_FAILED,
                        "the result is wrong: a shear wave is off by %.2g of its amplitude", wrong);

    txf_kernel_options options = {
        .name = "copy", .inputs = {flow->state}, .output = flow->state, .parameter_bytes = sizeof(Gain)};
    txf_kernel *copy = txf_kernel_create(flow->site->device, &options, error);
    if (!copy) return false;
    speed copying = measure(&(subject){flow, copy}, error);
    txf_kernel_destroy(copy);
    if (error->status) return false;

    double bytes = 2.0 * sizeof(float) * txf_field_layout(flow->state)->channels;
    report("Flow", stepping, bytes + 1);
    report("Copy", copying, bytes);
    printf("Ratio     %.3f of the copy. After %lld steps the flow is within %.1e of the exact one.\n",
           stepping.median / copying.median, (long long)flow->steps, wrong);
    return true;
}

bool txf_bench(const txf_invocation *invocation, txf_error *error) {
    static const txf_syntax syntax = {
        NULL, "Measure the flow in million lattice updates a second (MLUPS), and a plain copy of its fields.",
        TXF_SIZE | TXF_DEVICE_OPTIONS};
    txf_options options = txf_options_parse(invocation, &syntax);
    txf_setup setup = {.viscosity = 0.05, .smagorinsky = TXF_SMAGORINSKY}; // the size depends on the device
    txf_site site = {0};
    if (txf_site_open(&site, &setup, &options, error)) {
        int size = options.size > 0 ? (int)options.size : txf_device_adapter(site.device)->is_gpu ? 256 : 64;
        for (int axis = 0; axis < 3; axis++) setup.cells[axis] = size;
        site = txf_site_make(&setup, site.ranks, site.device, site.storage);
        txf_site_show(&site);
        printf("Lattice   %d x %d x %d, periodic; the median of %d timings\n", size, size, size, REPEATS);
        txf_flow *flow = txf_site_check_fit(&site, 0, error) ? txf_flow_create(&site, error) : NULL;
        if (flow) compare(flow, error);
        txf_flow_destroy(flow);
    }
    txf_device_close(site.device);
    return error->status == TXF_OK;
}
