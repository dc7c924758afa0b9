// The exchange of Fan et al.: all that leaves a block is gathered into one texture and read back in one
// operation, travels by MPI while the device computes the interior, and arrives in one upload.
// These are a team's entries in the communicator's table.
#pragma once

#include "core/parallel/communicator.h"

txf_exchange *txf_exchange_create(const txf_communicator *team, txf_registry *registry,
                                  const txf_domain *domain, txf_field **slot, const txf_crossing *crossing,
                                  txf_error *error);

bool txf_exchange_post(txf_exchange *exchange, txf_error *error);
bool txf_exchange_poll(txf_exchange *exchange, txf_error *error);
bool txf_exchange_wait(txf_exchange *exchange, txf_error *error);
