// An OpenGL context. context.c gets one through EGL or GLX, and tools/web/webgl.c from a browser.
#pragma once

#include "core/device/backend.h"
#include "glsl/state.h"

// Lists the displays that can render to float textures and pass the filter, if any, which explains refusals.
// The error may be set even if there are some: it then names the devices that were refused.
typedef bool txf_gl_filter(const txf_gl_capabilities *caps, const char *renderer, txf_error *error);
int txf_gl_list(txf_gl_filter *accepts, txf_adapter *adapters, txf_error *error);

bool txf_gl_open(txf_device *device, txf_error *error);
void txf_gl_close(txf_device *device);

// Makes the device's context current. Every call from the device layer starts with it.
txf_gl *txf_gl_enter(const txf_device *device);
