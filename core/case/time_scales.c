#include "core/case/time_scales.h"

static int wind_face(const txf_case *c) { return txf_max(txf_case_inflow_face(c), 0); }
static double side_of(const txf_case *c, int axis) { return c->frame.cells[axis] * c->frame.cell; }
static double length_of(const txf_case *c) { return side_of(c, wind_face(c) / 2); } // streamwise
static double tallest_of(const txf_case *c) { return fmin(c->geometry.tallest, side_of(c, 2)); }

bool txf_has_turbulent_inflow(const txf_case *c) {
    return txf_case_inflow_face(c) >= 0 && c->smagorinsky > 0;
}

// Length over wind speed. A measured profile may be calm near the ground, where the air above still drags it.
static double advection_time(const txf_case *c, double length, double height) {
    double speed = fmax(txf_wind_speed(&c->wind, height), 0.2 * txf_wind_speed(&c->wind, side_of(c, 2)));
    return speed > 0 ? length / speed : 0;
}

// From the inflow to the far end of the finest level. What lies beyond does not reach the flow there.
static double fetch_of(const txf_case *c) {
    txf_box box = txf_case_level_box(c, 0);
    int axis = wind_face(c) / 2;
    return c->frame.cell * (wind_face(c) % 2 ? c->frame.cells[axis] - box.lo[axis] : box.hi[axis]);
}

double txf_crossing_time(const txf_case *c) { return advection_time(c, fetch_of(c), 0.5 * side_of(c, 2)); }

static double low_advection_time(const txf_case *c, double length, double height) {
    return advection_time(c, length, fmax(height, 0.1 * side_of(c, 2)));
}

// The wind ramps up while sound crosses the lattice and returns. At the highest Mach number that a time step
// is chosen for, the wind at the top covers 0.42 of the way meanwhile.
double txf_spin_up_time(const txf_case *c) {
    double longest = fmax(side_of(c, 0), fmax(side_of(c, 1), side_of(c, 2)));
    return advection_time(c, 0.42 * longest, side_of(c, 2)) + low_advection_time(c, fetch_of(c), 0);
}

// For the wind to carry tracer from a position out of the domain. The bulk of a plume takes longer.
static double travel_time(const txf_case *c, const double position[3]) {
    if (!txf_has_turbulent_inflow(c)) return 0;
    int face = wind_face(c);
    double at[3], length = side_of(c, face / 2);
    txf_frame_to_lattice(&c->frame, position, at);
    double from_low_face = fmin(fmax(at[face / 2] * c->frame.cell, 0), length);
    return low_advection_time(c, face % 2 ? from_low_face : length - from_low_face, position[2]);
}

static double travel_time_of(const txf_case *c, const txf_case_source *source) {
    double longest = 0;
    for (int i = 0; i < source->point_count; i++)
        longest = fmax(longest, travel_time(c, source->points[i].position));
    return longest;
}

// An event without a position could mean any place, so take the whole length.
static double travel_time_after(const txf_case *c, const txf_steering_event *event) {
    if (event->source.node) return travel_time(c, event->source.position);
    return txf_has_turbulent_inflow(c) ? low_advection_time(c, length_of(c), 0) : 0;
}

static void add_onset(txf_onset *last, double start, double travel) {
    *last = (txf_onset){fmax(last->start, start), fmax(last->crossed, start + travel)};
}

txf_onset txf_last_onset(const txf_case *c, double end, double slowness) {
    txf_onset last = {0};
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++)
        if (source->rate > 0 && source->start < end && source->end >= end)
            add_onset(&last, source->start, slowness * travel_time_of(c, source));
    for (const txf_steering_event *event = c->events; event < c->events + c->event_count; event++)
        if (event->source.name && event->time < end && event->emits != 0 && event->rate != 0)
            add_onset(&last, event->time, slowness * travel_time_after(c, event));
    return last;
}

// A cloud's tail clings to the ground, and each wake holds some of it for tens of convective times H / U.
double txf_clearing_time(const txf_case *c) {
    static const double SLOWNESS = 4, CONVECTIVE_TIMES = 50;
    double held = CONVECTIVE_TIMES * advection_time(c, tallest_of(c), tallest_of(c)), last = 0;
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++) {
        double end = source->puff > 0 ? source->start : source->end;
        if (isfinite(end)) last = fmax(last, end + SLOWNESS * travel_time_of(c, source) + held);
    }
    for (const txf_steering_event *event = c->events; event < c->events + c->event_count; event++)
        if (event->emits == 0 || event->rate == 0)
            last = fmax(last, event->time + SLOWNESS * travel_time_after(c, event) + held);
    return last;
}

// The guidelines give no figure for this.
double txf_min_averaging_time(const txf_case *c, double building) {
    static const double FLOW_THROUGHS = 2, CONVECTIVE_TIMES = 100;
    return fmax(FLOW_THROUGHS * txf_crossing_time(c),
                CONVECTIVE_TIMES * advection_time(c, fmin(building, tallest_of(c)), tallest_of(c)));
}

// The largest eddies are about as long as the domain is high. In a building's wake, 500 convective times
// bring the standard errors to about 4% of the speed and 10% of the concentration.
double txf_auto_averaging_time(const txf_case *c) {
    static const double GUSTS = 40, CONVECTIVE_TIMES = 500;
    double gust = c->wind.gusts ? advection_time(c, side_of(c, 2), 0.5 * side_of(c, 2)) : 0,
           height = fmin(txf_geometry_typical_height(&c->geometry), tallest_of(c));
    return fmax(1.5 * txf_min_averaging_time(c, INFINITY),
                fmax(GUSTS * gust, CONVECTIVE_TIMES * advection_time(c, height, height)));
}
