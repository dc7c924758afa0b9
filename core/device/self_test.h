// A precision test that takes milliseconds. Some GPUs offer float textures but compute in 16 or 24 bits, and
// some flush subnormal halves to zero. On either, a flow would look plausible and be wrong.
#pragma once

#include "core/device/device.h"

// Fails with TXF_NO_DEVICE and the wrong value. The format is fp32 or fp16.
bool txf_self_test(txf_device *device, txf_format format, txf_error *error);
