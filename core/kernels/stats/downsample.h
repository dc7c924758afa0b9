// Kernel: downsamples the velocity and concentration for viewing, into a field that takes one readback.
// Switches: MOMENTS TRACER
#define CONCENTRATION INPUT_2
#include "core/kernels/stats/observe.h"

#define PARAMETERS Downsample

FN void kernel(Cell cell, Downsample g) {
    int stride = INT(g.stride), column = cell.x / DOWNSAMPLE_CHANNELS;
    int channel = cell.x - column * DOWNSAMPLE_CHANNELS;
    Sampling sampling;
    sampling.ax = g.ax;
    sampling.ay = g.ay;
    sampling.az = g.az;
    sampling.weight = sampling.noise = 0.0f;
    Observed observed = observe(cell, INT(g.x) + stride * column - cell.x, INT(g.y) + (stride - 1) * cell.y,
                                INT(g.z) + (stride - 1) * cell.z, sampling);
    Vector u = scaled(observed.velocity, g.speed_unit);
    store(cell, 0, channel == 0 ? observed.c : channel == 1 ? u.x : channel == 2 ? u.y : u.z);
}
