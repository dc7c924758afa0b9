// A headless context through GLX: the last resort, for drivers that have no desktop OpenGL over EGL, such as
// NVIDIA's 304 and 340. It needs the X server that DISPLAY names, but opens no window.
#pragma once

#include "core/base/error.h"

typedef struct txf_glx txf_glx;

// 0 if there is no X server.
int txf_glx_screens(void);

// The new context is current. NULL with no error if there is no X server.
txf_glx *txf_glx_open(int screen, txf_error *error);
void txf_glx_close(txf_glx *glx);
void txf_glx_make_current(txf_glx *glx);
