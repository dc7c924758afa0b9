// Whole fields as VTKHDF images. Every rank makes these calls.
#pragma once

#include "core/case/model.h"
#include "core/solver/solver.h"

// A case's statistics, or a snapshot, which may be written after any step of the tracer. Nested levels get
// further files.
bool txf_case_fields_write(const txf_model *model, const txf_solver *solver, bool mean, int stride,
                           txf_path path, txf_error *error);
double txf_case_fields_bytes(const txf_model *model, const txf_solver *solver, bool mean);

// The fields that are declared for output.
bool txf_registry_fields_write(const txf_registry *registry, const txf_communicator *ranks, txf_path path,
                               txf_error *error);
