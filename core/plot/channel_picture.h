// A flat array as a picture: a panel for each channel, with its own colour bar.
#pragma once

#include "core/device/device.h"
#include "core/plot/scale.h"

typedef struct txf_channel_picture {
    const char *title, *subtitle;
    int width, height;
    int band; // a tall image is split at multiples of this many rows, and shown side by side; 0 for never
    int first_channel, channels, stride; // the last is the floats of a cell
    const float *values;                 // in rows from the bottom
} txf_channel_picture;

txf_canvas *txf_channel_picture_draw(const txf_channel_picture *image, txf_error *error);

// Its parts: the title with the subtitle, and a scale that spans a channel's finite values.
void txf_channel_picture_caption(const txf_channel_picture *image, txf_canvas *canvas);
txf_scale txf_channel_scale(const txf_channel_picture *image, int channel);

// texture_NAME_N.png for each of a field's textures, if it has any.
bool txf_textures_write(txf_field *field, const char *folder, txf_error *error);
