// A film as an animated PNG, which browsers play and ffmpeg converts.
#pragma once

#include <stdio.h>

#include "core/plot/canvas.h"

// Start from {0}.
typedef struct txf_film {
    FILE *chunks;             // of the frames so far, in a temporary file
    unsigned char header[13]; // of the first
    uint32_t frames, sequence;
} txf_film;

// All frames have one size.
bool txf_film_add(txf_film *film, const txf_canvas *frame, txf_error *error);

// A film with no frames is not written.
bool txf_film_save(txf_film *film, const char *path, txf_error *error);
void txf_film_free(txf_film *film);
