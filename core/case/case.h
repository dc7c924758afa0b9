// A case as the user wrote it: in SI units and the world's coordinates. docs/cases.md describes the file.
#pragma once

#include "core/base/file.h"
#include "core/base/warnings.h"
#include "core/case/wind.h"
#include "core/config/edit.h"
#include "core/geometry/solids.h"
#include "core/gis/gis.h"
#include "core/solver/setup.h"
#include "core/solver/statistics.h"

// A probe, or where a source is.
typedef struct txf_point {
    const char *name;
    double position[3];
    txf_node *node; // where its position was written
} txf_point;

typedef enum txf_spread { TXF_AT_POINT, TXF_IN_BOX, TXF_ALONG_LINE } txf_spread;

extern const char *const txf_spread_keys[]; // by txf_spread, then NULL

// How the case gives what a source releases.
typedef enum txf_amount { TXF_BY_RATE, TXF_BY_RATE_PER_LENGTH, TXF_BY_MASS } txf_amount;

typedef struct txf_case_source {
    txf_spread spread;
    txf_point *points; // its position, a box's lowest and highest corner, or a line's vertices
    int point_count;
    txf_node *node;    // that holds them
    double rate, puff; // kg/s from the start to the end, and kg at the start
    double start, end;
    txf_amount given;
} txf_case_source;

// In metres, as if the ground were flat.
double txf_line_length(const txf_case_source *source);

// An entry of `steering`: a change to the wind or to a source, at some time. NaN leaves a number as it is.
typedef struct txf_steering_event {
    txf_node *node;
    double time, speed, from;
    txf_point source; // with no name for the wind, and with no node if the source stays where it is
    double rate;
    int emits; // 1 or 0 to switch it on or off, and else -1

    // Set by txf_steering_add:
    int64_t step;
    txf_emitter emitter; // at the new position
    struct txf_steering_event *next;
} txf_steering_event;

enum { TXF_MAX_STEERING_EVENTS = 10000 };

// What a resumed run takes from the run that wrote its checkpoint, in place of the defaults.
typedef struct txf_earlier_case {
    txf_frame frame; // for a domain that is fitted
    txf_circle surroundings;
    double spin_up, average_from, probe_every;
    bool statistics[TXF_STATISTICS]; // these are kept whatever the case asks for
    bool has_tracer;
} txf_earlier_case;

typedef struct txf_case {
    txf_pool pool;
    txf_node *tree;    // the file, with every --set and default written in
    txf_inputs inputs; // the case's own file, and all that it names
    txf_warnings warnings;
    const char **findings; // a line for each file of geometry: what was in it
    int finding_count;

    txf_origin origin;
    txf_frame frame;
    txf_geometry geometry;
    txf_solids solids; // the scene builds them
    txf_wind wind;
    txf_face faces[3][2]; // with velocities along the lattice's axes

    double viscosity, density, smagorinsky, acceleration[3];
    bool bgk;
    bool wall_law;
    double ground_roughness, wall_roughness;
    double diffusivity, peak_window, threshold;

    txf_case_source *sources;
    txf_point *probes;
    int source_count, probe_count;
    txf_steering_event *events;
    int event_count;
    bool has_tracer; // it may, and yet have no source until one is placed

    double spin_up, duration, average_from; // the spin-up ends at t = 0
    double probe_every;
    double *map_heights;
    int map_count;
    const char *map_crs;   // NULL for the world's metres
    txf_circle map_extent; // the GeoTIFFs cover the square around it
    double series_every;   // 0 for no series of fields
    int series_stride;     // in cells
    bool write_fields, statistics[TXF_STATISTICS];
    bool write_checkpoints, write_report;
    double checkpoint_every; // 0 to go by the clock on the wall; infinite for only the last

} txf_case;

// Whether a source is a puff or has an end, or steering switches one off.
bool txf_case_has_finite_release(const txf_case *c);

// Makes room for a tracer in a case that has no sources.
bool txf_case_add_tracer(txf_case *c, txf_error *error);

// The face that the wind enters by, as 2 * axis + side: the first side face that is an inflow, or else -1.
int txf_case_entry(const txf_case *c);

void txf_case_destroy(txf_case *c);

// A position, whose z is above the ground, in cells from the lattice's corner. The solids have been built.
void txf_case_to_lattice(const txf_case *c, const double position[3], double lattice[3]);

// Notes something that the user should know, for the log and the summary.
#define txf_case_warn(c, ...) txf_warn(&(c)->warnings, &(c)->pool, __VA_ARGS__)
