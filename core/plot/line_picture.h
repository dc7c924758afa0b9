// An array of one row as a picture: a line plot for each channel.
#pragma once

#include "core/plot/channel_picture.h"

txf_canvas *txf_line_picture_draw(const txf_channel_picture *line, txf_error *error);
