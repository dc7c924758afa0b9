// The solver's input, in lattice units: the cell size, the time step and the density are 1. Concentrations
// are in any unit. The setup must outlive whatever is made from it.
#pragma once

#include <stdint.h>

#include "core/base/level.h"
#include "core/parallel/halo.h"
#include "core/solver/statistics.h"

// The default Smagorinsky constant Cs of the subgrid model: the usual value for flows with a mean shear
// (Deardorff 1970). Lilly's 0.17, for isotropic turbulence, damps the eddies of wakes and streets.
#define TXF_SMAGORINSKY 0.1

#define TXF_KARMAN 0.4

// The RMS of the wind in a neutral surface layer, over the friction velocity (Panofsky and Dutton 1984).
#define TXF_SIGMA_U 2.4
#define TXF_SIGMA_V 1.9
#define TXF_SIGMA_W 1.25

#define TXF_LATTICE_UNITS "lattice units"

// The boundary condition on one face of the domain.
typedef enum txf_boundary_kind {
    TXF_PERIODIC,
    TXF_WALL,
    TXF_SLIP,
    TXF_INFLOW,
    TXF_OUTFLOW,
    TXF_INTERFACE // of a nested level, with the coarser one
} txf_boundary_kind;

typedef struct txf_boundary {
    txf_boundary_kind kind;
    double velocity[3]; // of a moving wall; tangential
} txf_boundary;

// A point's interpolation stencil: weights on the cells around it, summing to 1. Solid cells have none.
typedef struct txf_stencil {
    int count;
    struct txf_weighted_cell {
        int cell[3];
        double weight;
    } cells[8];
    int level; // the number of the one that those cells are on
} txf_stencil;

// A source, or a straight piece of one: a box at any angle, at least a cell thick, whose edges fade over a
// cell. Around a point that gives the trilinear weights.
typedef struct txf_emitter {
    double centre[3];           // in cells from the domain's corner, with z above the ground of each column
    double axes[3][3], half[3]; // unit vectors, and half its sides along them
    txf_box box;                // its bounding box, within the domain
    double scale;               // the share of its source that a cell of weight 1 gets
    double share;               // and that all its cells get
    double rate, puff; // the concentration that the source adds in a step, and at once, summed over cells
    double start, end; // in steps, not always whole ones
    double heat,
        warmth;    // the temperature that it adds in a step, summed over cells; and with each unit of its gas
    double thrust; // its jet's upward acceleration, summed over cells
    double age;    // in steps: how long its plume has risen when it gets here from a stack's mouth
    int gas;
    int network; // of a piece of a road network: the number of the first piece, from 1
} txf_emitter;

// The scalars are the gases, and then the temperature, as its difference from the ambient one.
enum { TXF_MAX_GASES = 8, TXF_MAX_SCALARS = TXF_MAX_GASES + 1 };

typedef struct txf_scalar {
    double diffusivity;
    double buoyancy; // the upward acceleration of each unit of it
    double ambient;  // added to what is read of it
    double threshold;
    double toxic_exponent, toxic_unit; // 0 for no toxic load; the concentration that counts as 1 in that
} txf_scalar;

// The surfaces are the domain's faces, as 2 * axis + side, and then all solids.
enum { TXF_GROUND = 4, TXF_SOLIDS = 6, TXF_SURFACES };

// Zeros for one that is insulated.
typedef struct txf_surface_heat {
    bool is_fixed;
    double value;       // its temperature if that is fixed, and else its heat flux
    double conductance; // its heat transfer coefficient in still air
} txf_surface_heat;

// The RMS of the wind's fluctuations along it, across it and up.
typedef struct txf_turbulence {
    double rms[3];
} txf_turbulence;

// The wind's departure from its profile and heading: a fraction of its speed, and an angle to its left.
typedef struct txf_wind_offset {
    double speed_change, radians;
} txf_wind_offset;

// The wind's latest change, which takes as many steps as the initial ramp.
typedef struct txf_wind_change {
    int64_t step;
    txf_wind_offset from, to;
} txf_wind_change;

// Between steps, steering may change the shift, the emitters and the lateral boundaries.
//
// Nested grids have a setup for each level, in its own units. The finest links to the others, and alone has
// the probes and forces. The last alone has the shift. All have the same list of emitters.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are grouped by meaning
typedef struct txf_setup {
    int cells[3];
    bool bgk;                      // the collision, in place of the regularised one
    txf_boundary boundaries[3][2]; // by axis, low side first

    // Writes 1 for each solid cell of a box in the domain, and 0 for the others. NULL if nothing is solid.
    bool (*voxelize)(const void *geometry, txf_box box, uint8_t *solid, txf_error *error);
    // Adds the drag coefficient of foliage and screens to each cell of a box in `drag_cells`.
    bool (*read_drag)(const void *geometry, txf_box box, float *drag, txf_error *error);
    txf_box drag_cells;
    const void *geometry;
    const int *ground; // the cells of terrain in each column of the domain; NULL for flat ground

    double viscosity;
    double smagorinsky; // the constant Cs; 0 for no subgrid model

    double acceleration[3];
    double wall_roughness, ground_roughness; // roughness lengths; 0 for no wall model

    const double *profile;  // the wind's speed in each layer of cells; NULL for no wind
    double heading[2];      // the unit vector that it blows along
    int ramp_steps;         // over which it rises from rest
    int64_t spin_up_steps;  // before t = 0, when sampling begins: a multiple of the plume's stride
    int64_t idle_steps;     // the first of those, in which a coarser level stands in for this one
    int64_t stand_in_steps; // from step 0, until the finer level starts
    txf_wind_change shift;
    const txf_turbulence *gusts; // in each layer of cells; NULL for none
    double gust_depth;           // of the turbulent layer, which sets the size of the largest eddies
    double gust_period;          // in steps, after which the eddies repeat; or 0
    uint64_t gust_seed;

    txf_scalar scalars[TXF_MAX_SCALARS];
    int plume_stride;  // flow steps to one of the scalars; 0 for none
    int further_gases; // after the first
    bool has_heat;
    txf_surface_heat surfaces[TXF_SURFACES];
    double gravity; // 0 if nothing is buoyant, and there is no jet
    int emitter_count;
    txf_emitter *emitters;

    int64_t mean_from;               // the first step that the means may sample
    int mean_stride;                 // 0 for no means
    bool statistics[TXF_STATISTICS]; // of those with a kernel, the ones to keep
    int64_t peak_window;             // in steps: a multiple of the plume's stride
    int64_t force_stride;            // 0 for no forces
    int64_t probe_stride;
    const txf_stencil *probes;
    int probe_count;

    txf_level level;
    struct txf_setup *coarser; // the next level, or NULL
} txf_setup;

static inline int txf_setup_scalars(const txf_setup *setup) {
    return setup->plume_stride ? 1 + setup->further_gases + setup->has_heat : 0;
}

static inline bool txf_setup_is_heat(const txf_setup *setup, int scalar) {
    return scalar > setup->further_gases;
}

// Whether a step is a whole number of strides after t = 0.
static inline bool txf_setup_is_due(const txf_setup *setup, int64_t step, int64_t stride) {
    return step > setup->spin_up_steps && (step - setup->spin_up_steps) % stride == 0;
}

static inline bool txf_setup_means_are_due(const txf_setup *setup, int64_t step) {
    return step >= setup->mean_from && txf_setup_is_due(setup, step, setup->mean_stride);
}

static inline txf_domain txf_setup_domain(const txf_setup *setup) {
    txf_domain domain = {.box = txf_box_of_size(setup->cells[0], setup->cells[1], setup->cells[2]),
                         .is_nested = setup->coarser != NULL};
    for (int axis = 0; axis < 3; axis++)
        domain.periodic[axis] = setup->boundaries[axis][0].kind == TXF_PERIODIC;
    return domain;
}

// The level's cells, without its overlap with the coarser one.
static inline txf_box txf_setup_box(const txf_setup *setup) {
    return txf_level_inside(&setup->level, setup->cells, TXF_OVERLAP);
}

// The cell updates of all levels in so many steps of the finest. Overlaps do not count.
static inline double txf_setup_updates(const txf_setup *setup, double steps) {
    double updates = 0;
    for (; setup; setup = setup->coarser)
        updates += steps / (1 << setup->level.number) * txf_level_active_cells(&setup->level, setup->cells);
    return updates;
}
