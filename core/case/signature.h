// The restart signature: the settings that a resumed run must keep, by their keys in the case. The values are
// in SI units, so the same physics written another way has the same signature.
#pragma once

#include "core/case/model.h"

// An object of strings. Call txf_model_measure_solids first.
json_t *txf_model_signature(const txf_model *model);

// The numbers in an entry, such as "[30, -10]", "4 m" or "Cs = 0.1". Those that it lacks are 0.
void txf_signature_numbers(const json_t *signature, const char *key, int count, double *numbers);

// Fails with TXF_BAD_INPUT, naming the first key that differs from the earlier signature.
bool txf_model_match(const txf_model *model, json_t *earlier, txf_error *error);

// Fails with TXF_BAD_INPUT, at the line of a dotted key in the case, or of its nearest ancestor.
bool txf_model_refuse(const txf_model *model, const char *key, txf_error *error, const char *format, ...)
    TXF_PRINTF(4, 5);

#define TXF_RESUME_REMEDY \
    "A run can only be resumed with the same physics; start anew with --overwrite or another --out"
