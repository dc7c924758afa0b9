// A whole simulation on one block: the flow, the plume and what watches them, stepped in order.
#pragma once

#include "core/flow/forces.h"
#include "core/flow/health.h"
#include "core/flow/means.h"
#include "core/flow/probes.h"

// Callers read the members, and change none. Parts that the setup does not ask for are NULL.
typedef struct txf_solver {
    txf_site site;
    txf_flow *flow;
    txf_plume *plume;
    txf_means *means;
    txf_records *records;
    txf_probes *probes;
    txf_forces *forces;
    txf_health *health;
    txf_diagnosis diagnosis; // the latest
    bool slips[2];           // on each side along y
} txf_solver;

// The device memory that the block needs; infinite if it exceeds a limit of the driver.
double txf_solver_bytes(const txf_site *site);

txf_solver *txf_solver_create(const txf_site *site, txf_error *error);
void txf_solver_destroy(txf_solver *solver);

// Fails with TXF_DIVERGED, and the place in solver->diagnosis, at the first examination after the flow
// diverges.
bool txf_solver_step(txf_solver *solver, txf_error *error);

// Takes up the changes that steering has made to the setup's faces.
bool txf_solver_open_faces(txf_solver *solver, txf_error *error);

// Examines the flow now, and only then takes what waits on the device, so that no result ever holds a NaN.
bool txf_solver_examine(txf_solver *solver, txf_error *error);

// Call it after the last step. It brings the plume and the probes up to the flow's time and examines the
// flow.
bool txf_solver_settle(txf_solver *solver, txf_error *error);

// The present state in the form of the means: MEAN_CHANNELS floats for each cell of a box in the block.
bool txf_solver_read(const txf_solver *solver, txf_box box, float *seen, txf_error *error);

// All the statistics: SEEN_CHANNELS floats for each cell, with zeros for those that are not kept, and NaN
// for means that have not begun. The setup asks for means.
bool txf_solver_read_statistics(const txf_solver *solver, txf_box box, float *seen, txf_error *error);

// The sum over all ranks of a hash of each stored value of the flow and the plume, with its cell and channel.
bool txf_solver_hash(const txf_solver *solver, uint64_t *hash, txf_error *error);
