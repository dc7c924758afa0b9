#include "core/case/time_scales.h"

static int wind_face(const txf_case *c) { return txf_max(txf_case_entry(c), 0); }

static double side_of(const txf_case *c, int axis) { return c->frame.cells[axis] * c->frame.cell; }

static double tallest_of(const txf_case *c) { return fmin(c->geometry.tallest, side_of(c, 2)); }

bool txf_has_turbulent_inflow(const txf_case *c) { return txf_case_entry(c) >= 0 && c->smagorinsky > 0; }

// A measured profile may be calm near the ground, where the air is still swept along by that above.
double txf_passage_time(const txf_case *c, double length, double height) {
    double speed = fmax(txf_wind_speed(&c->wind, height), 0.2 * txf_wind_speed(&c->wind, side_of(c, 2)));
    return speed > 0 ? length / speed : 0;
}

double txf_crossing_time(const txf_case *c) {
    return txf_passage_time(c, side_of(c, wind_face(c) / 2), 0.5 * side_of(c, 2));
}

static double low_passage_time(const txf_case *c, double length, double height) {
    return txf_passage_time(c, length, fmax(height, 0.1 * side_of(c, 2)));
}

// The wind rises while sound crosses the lattice and returns. At the highest Mach number that a time step is
// chosen for, the wind at the top covers 0.42 of the way meanwhile.
double txf_spin_up_time(const txf_case *c) {
    double longest = fmax(side_of(c, 0), fmax(side_of(c, 1), side_of(c, 2)));
    return txf_passage_time(c, 0.42 * longest, side_of(c, 2)) +
           low_passage_time(c, side_of(c, wind_face(c) / 2), 0);
}

double txf_travel_time(const txf_case *c, const double position[3]) {
    if (!txf_has_turbulent_inflow(c)) return 0;
    int face = wind_face(c);
    double at[3], length = side_of(c, face / 2);
    txf_frame_to_lattice(&c->frame, position, at);
    double from_low_face = fmin(fmax(at[face / 2] * c->frame.cell, 0), length);
    return low_passage_time(c, face % 2 ? from_low_face : length - from_low_face, position[2]);
}

static double travel_time_of(const txf_case *c, const txf_case_source *source) {
    double longest = 0;
    for (int i = 0; i < source->point_count; i++)
        longest = fmax(longest, txf_travel_time(c, source->points[i].position));
    return longest;
}

// An order that leaves its source where it is could mean any place.
static double travel_time_after(const txf_case *c, const txf_steering_event *order) {
    return order->source.node            ? txf_travel_time(c, order->source.position)
           : txf_has_turbulent_inflow(c) ? low_passage_time(c, side_of(c, wind_face(c) / 2), 0)
                                         : 0;
}

static void note_onset(txf_onset *last, double start, double travel) {
    *last = (txf_onset){fmax(last->start, start), fmax(last->crossed, start + travel)};
}

txf_onset txf_last_onset(const txf_case *c, double end, double slowness) {
    txf_onset last = {0};
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++)
        if (source->rate > 0 && source->start < end && source->end >= end)
            note_onset(&last, source->start, slowness * travel_time_of(c, source));
    for (const txf_steering_event *order = c->events; order < c->events + c->event_count; order++)
        if (order->source.name && order->time < end && order->emits != 0 && order->rate != 0)
            note_onset(&last, order->time, slowness * travel_time_after(c, order));
    return last;
}

// The tail of a cloud clings to the ground, and each wake holds some of it back for tens of passages.
double txf_clearing_time(const txf_case *c) {
    static const double SLOWNESS = 4, PASSAGES = 50;
    double held = PASSAGES * txf_passage_time(c, tallest_of(c), tallest_of(c)), last = 0;
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++) {
        double end = source->puff > 0 ? source->start : source->end;
        if (isfinite(end)) last = fmax(last, end + SLOWNESS * travel_time_of(c, source) + held);
    }
    for (const txf_steering_event *order = c->events; order < c->events + c->event_count; order++)
        if (order->emits == 0 || order->rate == 0)
            last = fmax(last, order->time + SLOWNESS * travel_time_after(c, order) + held);
    return last;
}

// The guidelines give no figure for this.
double txf_least_average(const txf_case *c, double building) {
    static const double CROSSINGS = 2, PASSAGES = 100;
    return fmax(CROSSINGS * txf_crossing_time(c),
                PASSAGES * txf_passage_time(c, fmin(building, tallest_of(c)), tallest_of(c)));
}

static void add_height(void *sums, const txf_bounds *part) {
    ((double *)sums)[0] += fmax(part->hi[2], 0);
    ((double *)sums)[1] += part->hi[2] > 0;
}

static double typical_height(const txf_case *c) {
    double sums[2] = {0};
    txf_geometry_each_part(&c->geometry, TXF_UNTURNED, add_height, sums);
    return fmin(sums[0] / sums[1], tallest_of(c)); // fmin passes over NaN
}

// The largest gusts are about as long as the domain is high. In a building's wake, the passages bring the
// standard errors to about 4% of the speed and 10% of the concentration.
double txf_ample_average(const txf_case *c) {
    static const double GUSTS = 40, PASSAGES = 500;
    double gust = c->wind.gusts ? txf_passage_time(c, side_of(c, 2), 0.5 * side_of(c, 2)) : 0,
           height = typical_height(c);
    return fmax(1.5 * txf_least_average(c, INFINITY),
                fmax(GUSTS * gust, PASSAGES * txf_passage_time(c, height, height)));
}
