// Kernel: thins the flow and the plume out for viewing, into a field that is read back in one operation.
// Switches: MOMENTS TRACER
#define CONCENTRATION INPUT_2
#include "core/kernels/observe.h"

#define PARAMETERS Glimpse

FN void kernel(Cell cell, Glimpse g) {
    int stride = INT(g.stride), column = cell.x / GLIMPSE_CHANNELS,
        channel = cell.x - column * GLIMPSE_CHANNELS;
    Observer observer;
    observer.ax = g.ax;
    observer.ay = g.ay;
    observer.az = g.az;
    observer.weight = observer.noise = 0.0f;
    Seen seen = observe(cell, INT(g.x) + stride * column - cell.x, INT(g.y) + (stride - 1) * cell.y,
                        INT(g.z) + (stride - 1) * cell.z, observer);
    Vector u = scaled(seen.velocity, g.speed_unit);
    store(cell, 0, channel == 0 ? seen.c : channel == 1 ? u.x : channel == 2 ? u.y : u.z);
}
