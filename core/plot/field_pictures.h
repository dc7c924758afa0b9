// Pictures of the fields that a registry declares for output: the middle slice of each. Every rank calls it.
#pragma once

#include "core/parallel/communicator.h"

// field_NAME.png.
bool txf_field_pictures_write(const txf_registry *registry, const txf_communicator *ranks, int64_t steps,
                              const char *folder, txf_error *error);
