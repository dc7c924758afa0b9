// The CUDA back end. The driver and NVRTC are loaded on first use, so the program runs without them.
#pragma once

#include "core/device/device.h"

extern const txf_backend txf_cuda_backend;
