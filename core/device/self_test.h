// A few milliseconds' check that a device computes and stores as exactly as the kernels assume. Some GPUs
// offer float textures and compute in 16 or 24 bits, and some flush the smallest halves to zero. A flow on
// either would look plausible, and be wrong.
#pragma once

#include "core/device/device.h"

// Fails with TXF_NO_DEVICE and what it saw. The format is fp32 or fp16.
bool txf_self_test(txf_device *device, txf_format format, txf_error *error);
