#include "core/geometry/terrain.h"

void txf_terrain_measure(txf_terrain *terrain, const txf_frame *frame, const txf_bounds *area) {
    enum { SAMPLES = 512 };
    double lowest = INFINITY, highest = -INFINITY;
    txf_box samples = txf_box_of_size(SAMPLES, SAMPLES, 1);
    TXF_EACH_CELL(sample, samples) {
        double p[3] = {0};
        for (int axis = 0; axis < 2; axis++)
            p[axis] = area->lo[axis] + (sample[axis] + 0.5) / SAMPLES * txf_bounds_side(area, axis);
        txf_frame_turn_to_world(frame, p, p);
        double elevation = txf_raster_smoothly_at(terrain->raster, p);
        lowest = fmin(lowest, elevation);
        highest = fmax(highest, elevation);
    }
    terrain->floor = lowest;
    terrain->relief = highest - lowest;
}

void txf_terrain_lay(const txf_terrain *terrain, const txf_frame *frame, const txf_frame *domain,
                     int *ground) {
    // Five times the relief makes the slope at most 0.3, which the wind still follows.
    double length = domain ? round(domain->cells[0] * domain->cell / frame->cell) : 0, corner[3] = {0};
    double ramp = fmax(fmin(5 * terrain->relief / frame->cell, 0.25 * length), 1);
    if (domain) txf_frame_convert(frame, domain, corner, corner);
    double first = domain ? round(corner[0] * domain->cell / frame->cell) : 0;
    txf_box plan = txf_box_footprint(txf_frame_box(frame));
    TXF_EACH_CELL(column, plan) {
        double p[] = {column[0] + 0.5, column[1] + 0.5, 0};
        double t = domain ? fmin(fmin(first + column[0], length - 1 - first - column[0]) / ramp, 1) : 1;
        txf_frame_to_world(frame, p, p);
        double height = (txf_raster_smoothly_at(terrain->raster, p) - terrain->floor) * t * t * (3 - 2 * t);
        *ground++ = (int)fmin(fmax(round(height / frame->cell), 0), frame->cells[2]);
    }
}
