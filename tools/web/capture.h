// Frame capture: the draws of one step, with their textures and shaders.
#pragma once

#include <jansson.h>

#include "core/base/pool.h"
#include "core/device/device.h"

// The fragment back end, with its launches recorded during a capture.
const txf_backend *txf_capturing_backend(void);

// One at a time. The pictures go into the pool.
bool txf_capture_begin(txf_device *device, txf_pool *pool, txf_error *error);
json_t *txf_capture_end(txf_device *device, txf_error *error);
