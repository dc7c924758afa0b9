// What must stay the same when a run is resumed, by the keys that set it. The values are in SI units, so the
// same physics written in other words has the same traits.
#pragma once

#include <jansson.h>

#include "core/case/model.h"

// An object of strings, for a scene that has been surveyed.
json_t *txf_model_signature(const txf_model *model);

// Fails with TXF_BAD_INPUT, naming the first key that differs from the earlier traits.
bool txf_model_match(const txf_model *model, json_t *earlier, txf_error *error);

// Fails with TXF_BAD_INPUT, at the place in the case that a key with dots names, or as near as there is one.
bool txf_model_refuse(const txf_model *model, const char *key, txf_error *error, const char *format, ...)
    TXF_PRINTF(4, 5);

#define TXF_RESUME_REMEDY \
    "A run can only be resumed with the same physics; start anew with --overwrite or another --out"
