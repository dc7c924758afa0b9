// Completing a model: its solid cells, and then its sources and probes among them.
#pragma once

#include "core/case/load.h"
#include "core/case/model.h"

bool txf_model_voxelize(txf_model *model, txf_error *error);
bool txf_model_place_points(txf_model *model, txf_error *error);

// txf_model_outline, and then those two.
txf_model *txf_model_create(txf_case *c, txf_error *error);
