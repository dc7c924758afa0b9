// The CUDA back end. The driver and NVRTC are loaded when it is first asked for, so the program needs
// neither.
#pragma once

#include "core/device/device.h"

extern const txf_backend txf_cuda_backend;
