// The flow's state as the host sees it: moments, whichever way the device stores them.
#pragma once

#include "core/kernels/common/host.h"
#include "core/solver/subdomain.h"

int txf_state_channels(txf_storage storage);
txf_layout txf_state_layout(const txf_subdomain *subdomain);

// From and to one cell's channels.
Moments txf_state_decode(txf_storage storage, const float *channels);
void txf_state_encode(txf_storage storage, Moments moments, bool solid, float *channels);

// The five populations that cross each face: all that a halo exchange must send.
txf_crossing txf_state_crossing(void);
