// Headless EGL displays. Three EGL platforms need no window system, and drivers differ in which they offer.
#pragma once

#include <epoxy/egl.h>

#include "core/device/backend.h"

// In the order in which they are tried. An adapter's slot is platform * TXF_MAX_ADAPTERS + its index there.
typedef enum txf_platform {
    TXF_DEVICE_PLATFORM,      // EGL's own list of devices
    TXF_GBM_PLATFORM,         // the render nodes in /dev/dri
    TXF_SURFACELESS_PLATFORM, // whichever one device Mesa picks
    TXF_GLX_PLATFORM,         // not one of EGL's: the screens of an X server, through glx.h
    TXF_PLATFORMS
} txf_platform;

typedef struct txf_display {
    EGLDisplay handle;
    const char *platform;
    char node[32]; // its name in /dev/dri; empty if that is not known
    // On the GBM platform:
    int file;
    void *gbm;
    void (*destroy_gbm)(void *gbm);
} txf_display;

// False, with no error, if the slot has nothing in it. The caller closes the display either way.
bool txf_display_open(txf_display *display, int slot, txf_error *error);
void txf_display_close(txf_display *display);
