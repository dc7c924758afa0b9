// The back ends of this build. This is the only place that names them.
#pragma once

#include "core/device/choose.h"

// The fastest first, then NULL.
extern const txf_backend *const txf_backends[];
