// The inside of a solver, for the code that runs kernels of its own on its fields, and for tests.
#pragma once

#include "core/solver/buoyancy.h"
#include "core/solver/forces.h"
#include "core/solver/mass_correction.h"
#include "core/solver/means.h"
#include "core/solver/nested_flow.h"
#include "core/solver/nested_plume.h"
#include "core/solver/plume.h"
#include "core/solver/probes.h"
#include "core/solver/stability.h"
#include "core/solver/transport.h"

// Parts that the setup does not ask for are NULL.
struct txf_solver {
    txf_subdomain subdomain;
    txf_registry registry;
    txf_flow *flow;
    int scalar_count;
    txf_transport transport;
    txf_plume *plumes[TXF_MAX_SCALARS];
    txf_buoyancy *buoyancy;
    txf_means *means;
    txf_statistic_fields statistics[TXF_MAX_SCALARS];
    txf_probes *probes;
    txf_forces *forces;
    txf_stability *stability;
    txf_solver *coarser;          // the next level, which it owns
    txf_nested_flow *nested_flow; // the coupling with that
    txf_nested_plume *nested_plumes[TXF_MAX_SCALARS];
    txf_mass_correction *mass_correction;
    txf_stability_report report; // the latest
    bool is_slip[2];             // whether each boundary along y is still free-slip
};

// In the finest level's cells.
static inline double txf_solver_cell_volume(const txf_solver *level) {
    return 1 << 3 * level->subdomain.setup->level.number;
}
