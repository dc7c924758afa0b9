// Whether a run's means can be trusted to be those of a longer one.
#pragma once

#include "core/flow/solver.h"
#include "core/scene/scene.h"

// Warns if they have not settled. Every rank calls it, after txf_solver_settle.
bool txf_check_settled(const txf_scene *scene, const txf_solver *solver, txf_error *error);
