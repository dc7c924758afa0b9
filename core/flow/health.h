// The watch for a diverging flow.
#pragma once

#include "core/flow/flow.h"

typedef struct txf_health txf_health;

// Over all ranks.
typedef struct txf_diagnosis {
    double diverged; // cells that hold NaN, or are faster than sound
    double place[3]; // their centroid, in cells from the domain's corner. Divergence spreads evenly from its
                     // start.
    double fastest;  // the greatest speed among the others
    double energy;   // and the sum of their u^2 / 2
} txf_diagnosis;

txf_health *txf_health_create(const txf_flow *flow, txf_error *error);
void txf_health_destroy(txf_health *health);

bool txf_health_examine(txf_health *health, txf_diagnosis *diagnosis, txf_error *error);
