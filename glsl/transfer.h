// Reading a texture back without stalling the pipeline. glReadPixels into a pixel buffer returns at once, and
// a fence says when the buffer can be mapped.
#pragma once

#include "core/device/backend.h"

bool txf_gl_transfer_create(txf_transfer *transfer, txf_error *error);
void txf_gl_transfer_destroy(txf_transfer *transfer);
bool txf_gl_transfer_read(txf_transfer *transfer, txf_error *error);
bool txf_gl_transfer_arrived(txf_transfer *transfer, bool wait, txf_error *error);
bool txf_gl_transfer_write(txf_transfer *transfer, txf_error *error);
