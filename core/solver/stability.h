// The stability check: a reduction that detects and locates divergence.
#pragma once

#include "core/solver/flow.h"
#include "core/solver/results.h"

typedef struct txf_stability txf_stability;

txf_stability *txf_stability_create(txf_flow *flow, txf_error *error);
bool txf_stability_check(txf_stability *stability, txf_stability_report *report, txf_error *error);
