// Bringing a user's field up to date before a kernel reads it. Both calls do nothing if it has not changed.
#pragma once

#include "core/program/lattice.h"

// Fills its ghost cells: boundary conditions first, then the halo exchange.
bool txf_user_field_refresh(txf_lattice *lattice, txf_user_field *field, txf_error *error);

// The same for the result of txf_user_field_whole, after an all-gather if that is a replica.
bool txf_user_field_replicate(txf_lattice *lattice, txf_user_field *field, txf_error *error);
