#include "core/case/domain_fit.h"

#include <stdlib.h>

// In heights of the tallest solid: the room around the solids and around a probe, and how far off a building
// still changes the wind.
static const double UPWIND = 5, DOWNWIND = 15, BESIDE_AND_ABOVE = 5, AROUND_PROBES = 2, INFLUENCE = 6;

// The room beside and above a source, as shares of its distance from the outflow. That is about twice the
// standard deviation of a plume there, so the faces reflect little of it.
static const double PLUME_WIDTH = 0.25, PLUME_HEIGHT = 0.15;

// In its own heights, the distance at which the plume of a stack has come down.
static const double TOUCHDOWN = 10;

enum { FEWEST_CELLS = 10 }; // of height, so that the inflow can carry gusts

static void each_point(const txf_case *c,
                       void (*visit)(void *context, const double position[3], bool is_source),
                       void *context) {
    for (const txf_case_source *source = c->sources; source < c->sources + c->source_count; source++) {
        bool box = source->spread == TXF_IN_BOX;
        for (int i = 0; i < (box ? 4 : source->point_count); i++) {
            const txf_point *p = source->points;
            visit(context,
                  box ? (double[]){p[i % 2].position[0], p[i / 2].position[1], p[1].position[2]}
                      : p[i].position,
                  true);
        }
    }
    for (const txf_steering_event *order = c->events; order < c->events + c->event_count; order++)
        if (order->source.node) visit(context, order->source.position, true);
    for (int i = 0; i < c->probe_count; i++) visit(context, c->probes[i].position, false);
}

static double distance_to(const txf_bounds *bounds, const double point[2]) {
    double gap[2];
    for (int axis = 0; axis < 2; axis++)
        gap[axis] = fmax(fmax(bounds->lo[axis] - point[axis], point[axis] - bounds->hi[axis]), 0);
    return hypot(gap[0], gap[1]);
}

static txf_bounds bounds_of(const txf_circle *circle) {
    const double *c = circle->centre, r = circle->radius;
    return (txf_bounds){{c[0] - r, c[1] - r, 0}, {c[0] + r, c[1] + r, 0}};
}

static txf_circle turned(txf_circle circle, const txf_frame *frame) {
    double centre[] = {circle.centre[0], circle.centre[1], 0};
    txf_frame_turn_to_lattice(frame, centre, centre);
    return (txf_circle){{centre[0], centre[1]}, circle.radius};
}

// ---- The surroundings of a focus

typedef struct influence {
    txf_circle focus;
    double tallest; // of the solids that matter to it
} influence;

static void widen_focus(void *context, const double position[3], bool is_source) {
    txf_circle *focus = context;
    focus->radius =
        fmax(focus->radius, hypot(position[0] - focus->centre[0], position[1] - focus->centre[1]));
}

static void note_influence(void *context, const txf_bounds *part) {
    influence *found = context;
    if (distance_to(part, found->focus.centre) < found->focus.radius + INFLUENCE * part->hi[2])
        found->tallest = fmax(found->tallest, part->hi[2]);
}

txf_circle txf_surroundings_of(const txf_case *c, txf_circle focus) {
    each_point(c, widen_focus, &focus);
    influence found = {focus, 0};
    txf_geometry_each_part(&c->geometry, TXF_UNTURNED, note_influence, &found);
    focus.radius += INFLUENCE * found.tallest;
    return focus;
}

// ---- What the domain must hold

typedef struct search {
    txf_contents *contents;
    const txf_frame *frame;
    txf_circle surroundings; // along the frame's axes
    double *skyline, strip;  // the greatest height in each strip across the wind, and their width
} search;

static void note_point(void *context, const double position[3], bool is_source) {
    const search *s = context;
    double p[3];
    txf_frame_turn_to_lattice(s->frame, position, p);
    txf_bounds_add(is_source ? &s->contents->sources : &s->contents->probes, p);
}

// False if none of it is within the surroundings.
static bool cut(const search *s, txf_bounds *part) {
    if (s->surroundings.radius == 0) return true;
    if (distance_to(part, s->surroundings.centre) > s->surroundings.radius) return false;
    txf_bounds square = bounds_of(&s->surroundings);
    for (int axis = 0; axis < 2; axis++) {
        part->lo[axis] = fmax(part->lo[axis], square.lo[axis]);
        part->hi[axis] = fmin(part->hi[axis], square.hi[axis]);
    }
    return true;
}

static void note_bounds(void *context, const txf_bounds *whole) {
    const search *s = context;
    txf_bounds part = *whole;
    if (cut(s, &part)) txf_bounds_join(&s->contents->solids, &part);
}

static void note_skyline(void *context, const txf_bounds *whole) {
    const search *s = context;
    txf_bounds part = *whole;
    if (!cut(s, &part)) return;
    double first = s->contents->solids.lo[1];
    for (int i = (int)((part.lo[1] - first) / s->strip); i < ceil((part.hi[1] - first) / s->strip); i++)
        s->skyline[i] = fmax(s->skyline[i], part.hi[2]);
}

static double whole_cells(double length, double cell) { return ceil(length / cell - 1e-9) * cell; }

bool txf_contents_find(txf_contents *contents, const txf_case *c, const txf_circle *focus,
                       const txf_frame *frame, txf_error *error) {
    enum { MOST_STRIPS = 4096 };
    const txf_geometry *geometry = &c->geometry;
    *contents = (txf_contents){TXF_NO_BOUNDS, TXF_NO_BOUNDS, TXF_NO_BOUNDS, 0};
    search s = {.contents = contents, .frame = frame, .surroundings = turned(geometry->surroundings, frame)};
    each_point(c, note_point, &s);
    txf_geometry_each_part(geometry, frame, note_bounds, &s);
    if (focus->radius > 0) {
        txf_circle circle = turned(*focus, frame);
        txf_bounds square = bounds_of(&circle);
        txf_bounds_join(&contents->solids, &square);
    } else if (!geometry->shape_count && geometry->terrain.raster) {
        txf_bounds_add_turned(&contents->solids, &geometry->terrain.known, frame);
        contents->solids.hi[2] = 0;
    }
    if (txf_bounds_are_empty(&contents->solids)) contents->solids = (txf_bounds){0};

    s.strip = fmax(frame->cell, txf_bounds_side(&contents->solids, 1) / (MOST_STRIPS - 1));
    s.skyline = txf_allocate(MOST_STRIPS, sizeof *s.skyline, error);
    if (!s.skyline) return false;
    txf_geometry_each_part(geometry, frame, note_skyline, &s);
    for (int i = 0; i < MOST_STRIPS; i++)
        contents->frontal += s.strip * whole_cells(s.skyline[i], frame->cell);
    free(s.skyline);
    return true;
}

// ---- The room around it

static void make_room(txf_bounds *domain, const txf_bounds *around, double upwind, double downwind,
                      double beside, double above) {
    if (txf_bounds_are_empty(around)) return;
    txf_bounds_add(domain, (double[]){around->lo[0] - upwind, around->lo[1] - beside, 0});
    txf_bounds_add(domain,
                   (double[]){around->hi[0] + downwind, around->hi[1] + beside, around->hi[2] + above});
}

txf_bounds txf_domain_fit(const txf_contents *contents, double relief, double cell) {
    txf_bounds solids = contents->solids, domain = TXF_NO_BOUNDS;
    const txf_bounds *sources = &contents->sources;
    solids.hi[2] = whole_cells(solids.hi[2], cell);
    double h = fmax(fmax(solids.hi[2], relief), cell), margin = fmax(AROUND_PROBES * h, 4 * cell);
    make_room(&domain, &solids, UPWIND * h, DOWNWIND * h, 0, FEWEST_CELLS * cell - solids.hi[2]);
    make_room(&domain, &contents->probes, margin, margin, margin, margin);
    make_room(&domain, sources, UPWIND * h, fmax(DOWNWIND * h, TOUCHDOWN * sources->hi[2]), margin, margin);
    double travel = domain.hi[0] - sources->lo[0];
    make_room(&domain, sources, 0, 0, PLUME_WIDTH * travel, PLUME_HEIGHT * travel);

    double room = BESIDE_AND_ABOVE * h;
    do {
        make_room(&domain, &solids, 0, 0, room, room);
        room *= 1.01;
    } while (contents->frontal > TXF_MAX_BLOCKAGE * txf_bounds_side(&domain, 1) * domain.hi[2]);

    // In whole cells from the solids' corner, so that a box's faces are cells' faces.
    for (int axis = 0; axis < 3; axis++) {
        if (axis < 2)
            domain.lo[axis] = solids.lo[axis] - whole_cells(solids.lo[axis] - domain.lo[axis], cell);
        domain.hi[axis] = domain.lo[axis] + whole_cells(txf_bounds_side(&domain, axis), cell);
    }
    return domain;
}

// Turned any way, each set of bounds stays in the square around the circle through its farthest corner.
static void spread(txf_bounds *bounds, const double centre[2]) {
    if (txf_bounds_are_empty(bounds)) return;
    double radius = hypot(fmax(centre[0] - bounds->lo[0], bounds->hi[0] - centre[0]),
                          fmax(centre[1] - bounds->lo[1], bounds->hi[1] - centre[1]));
    *bounds = (txf_bounds){{-radius, -radius, 0}, {radius, radius, bounds->hi[2]}};
}

txf_circle txf_domain_reach(const txf_contents *contents, double relief, double cell) {
    txf_circle reach = {{txf_bounds_middle(&contents->solids, 0), txf_bounds_middle(&contents->solids, 1)},
                        0};
    txf_contents worst = *contents;
    spread(&worst.solids, reach.centre);
    spread(&worst.sources, reach.centre);
    spread(&worst.probes, reach.centre);
    worst.frontal = (txf_bounds_side(&worst.solids, 1) + cell) * whole_cells(worst.solids.hi[2], cell);
    txf_bounds domain = txf_domain_fit(&worst, relief, cell);
    reach.radius = hypot(fmax(-domain.lo[0], domain.hi[0]) + cell, fmax(-domain.lo[1], domain.hi[1]) + cell);
    return reach;
}
