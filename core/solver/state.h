// The flow's state as the host sees it: moments, whichever way the device stores them.
#pragma once

#include "core/kernels/common/host.h"
#include "core/parallel/halo.h"
#include "core/solver/subdomain.h"

int txf_state_channels(txf_storage storage);
txf_layout txf_state_layout(const txf_subdomain *subdomain);

// From and to one cell's channels.
Moments txf_state_decode(txf_storage storage, const float *channels);
void txf_state_encode(txf_storage storage, Moments moments, bool solid, float *channels);

// What a halo exchange must send: the channels from which come the populations that stream to a neighbour.
// Across a face these are 5 of the 19 populations, or 9 of the 10 moments.
txf_crossing txf_state_crossing(txf_storage storage);
int txf_state_face_channels(txf_storage storage);
