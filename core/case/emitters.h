// Discretising the sources into emitters. docs/cases.md covers the parts in solids or outside the domain.
#pragma once

#include "core/case/model.h"

// Gives the setup an emitter for each point and box, and for each open piece of a line.
bool txf_model_place_sources(txf_model *model, txf_error *error);

// The shapes of a point source's emitters, one for each level, with no amount and no times.
bool txf_point_emitters(const txf_model *model, const txf_case_source *source, txf_emitter *emitters,
                        txf_error *error);

// Adds one to each level.
bool txf_model_add_emitters(txf_model *model, const txf_emitter *emitters, txf_error *error);

txf_source_state *txf_model_add_source(txf_model *model, txf_source_state state, txf_error *error);

// NULL if there is none of that name.
txf_source_state *txf_model_find_source(const txf_model *model, const char *name);
