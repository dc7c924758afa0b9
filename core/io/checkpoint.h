// checkpoint.h5: the whole state of a run, in global coordinates, so that any number of ranks can restart
// from it. docs/outputs.md gives the format. Every rank makes these calls.
#pragma once

#include "core/case/solid_stats.h"
#include "core/solver/solver.h"

#define TXF_CHECKPOINT_NAME "checkpoint.h5"

double txf_checkpoint_bytes(const txf_solver *solver);

// Call it after txf_solver_check, and before txf_solver_finish, which gives the tracer a partial step. If the
// file cannot be written, the ranks can go on with a new txf_error.
bool txf_checkpoint_write(const txf_model *model, txf_solver *solver, const char *folder, txf_error *error);

// A checkpoint that is missing, damaged or of another case is TXF_BAD_INPUT. The calls come in this order.
typedef struct txf_checkpoint txf_checkpoint;

txf_checkpoint *txf_checkpoint_open(const char *folder, txf_error *error);

// The txf_format of its flow.
int txf_checkpoint_precision(const txf_checkpoint *checkpoint);

// The settings that its run began with, for txf_case_open.
txf_earlier_case txf_checkpoint_case(const txf_checkpoint *checkpoint);

// Call txf_model_measure_solids first. A resumed run keeps the solid cells that it began with, even if this
// release voxelises its geometry differently.
bool txf_checkpoint_adopt_solids(const txf_checkpoint *checkpoint, txf_model *model,
                                 const txf_communicator *ranks, txf_solid_stats *stats, txf_error *error);

// Checks the restart signature and the averaging, and gives the model the steering events of the run.
bool txf_checkpoint_match(const txf_checkpoint *checkpoint, txf_model *model, txf_error *error);

// Restores into a new solver, whose storage and precision may differ.
bool txf_checkpoint_restore(const txf_checkpoint *checkpoint, txf_solver *solver, txf_error *error);

void txf_checkpoint_close(txf_checkpoint *checkpoint); // accepts NULL
