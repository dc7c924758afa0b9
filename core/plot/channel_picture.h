// A flat array as a picture: a panel for each channel, with its own colour bar.
#pragma once

#include "core/device/device.h"

typedef struct txf_channel_picture {
    const char *title, *subtitle;
    int width, height;
    int band; // a tall image is split at multiples of this many rows, and shown side by side; 0 for never
    int first_channel, channels, stride; // the last is the floats of a cell
    const float *values;                 // in rows from the bottom
} txf_channel_picture;

bool txf_channel_picture_write(const txf_channel_picture *image, const char *path, txf_error *error);

// texture_NAME_N.png for each of a field's textures, if it has any.
bool txf_textures_write(txf_field *field, const char *folder, txf_error *error);
