// A picture to draw on. Coordinates are in pixels from the top left.
#pragma once

#include <stdint.h>

#include "core/base/error.h"

// Red, green and blue from 0 to 255.
typedef struct txf_colour {
    double rgb[3];
} txf_colour;

txf_colour txf_colour_hex(uint32_t hex);
txf_colour txf_colour_mix(txf_colour a, txf_colour b, double share_of_b);

typedef struct txf_canvas txf_canvas;

// It starts white.
txf_canvas *txf_canvas_create(int width, int height, txf_error *error);
void txf_canvas_destroy(txf_canvas *canvas);

// Whatever falls outside the canvas is dropped.
void txf_canvas_blend(txf_canvas *canvas, int x, int y, txf_colour colour, double opacity);
void txf_canvas_rectangle(txf_canvas *canvas, int x, int y, int width, int height, txf_colour colour);
// A line with round ends. With no length it is a disc.
void txf_canvas_stroke(txf_canvas *canvas, const double from[2], const double to[2], double width,
                       txf_colour colour);

typedef enum txf_anchor { TXF_LEFT, TXF_CENTRE, TXF_RIGHT } txf_anchor;

// One line of Latin-1 text, `size` pixels to the em, whose capitals are centred on y.
void txf_canvas_text(txf_canvas *canvas, double x, double y, int size, txf_anchor anchor, txf_colour colour,
                     const char *format, ...) TXF_PRINTF(7, 8);

bool txf_canvas_save(const txf_canvas *canvas, const char *path, txf_error *error);
