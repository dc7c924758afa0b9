// Reading users' files with the network blocked. A GDAL virtual file can name any server, and many drivers
// have clients of their own, so no list of formats or prefixes would be enough.
#pragma once

#include "core/base/error.h"

// Calls `work` and waits for it, in a thread to which the kernel refuses every new socket.
bool txf_offline(void (*work)(void *context), void *context, txf_error *error);
