// The ranks that share a domain.
#pragma once

#include "core/parallel/partition.h"

// The world's entry `form_team`.
const txf_communicator *txf_team_form(const txf_communicator *world, const txf_team_options *options,
                                      txf_error *error);
