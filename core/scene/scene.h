// A case put on the lattice: the time step, the solver's setup, and the way back to SI units.
#pragma once

#include "core/scene/case.h"

typedef struct txf_scene {
    txf_case *c;
    txf_setup setup; // its concentrations are in kg/m3
    double dt;       // s
    int64_t steps;
    int64_t checkpoint_stride;        // in steps; 0 to go by the clock on the wall
    int64_t series_stride;            // in steps; 0 for no series of fields
    uint64_t solid_hash;              // of the solid cells, once txf_scene_survey has seen them
    double speed_unit, pressure_unit; // m/s in a cell a step, and Pa in a unit of density
    double force_unit;                // N
    double reference_speed;           // of the wind at its own height, in m/s
} txf_scene;

// The scene takes over the case, even if it fails. A NULL case gives NULL.
txf_scene *txf_scene_create(txf_case *c, txf_error *error);
void txf_scene_destroy(txf_scene *scene);

// The same in two steps. The first costs little however large the lattice is, and tells what memory it needs.
// The second makes the solid cells, and puts the sources and probes among them.
txf_scene *txf_scene_outline(txf_case *c, txf_error *error);
bool txf_scene_furnish(txf_scene *scene, txf_error *error);
