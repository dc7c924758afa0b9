// A picture to draw on. Coordinates are in pixels from the top left.
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "core/plot/colour.h"

typedef struct txf_canvas txf_canvas;

// It starts white.
txf_canvas *txf_canvas_create(int width, int height, txf_error *error);
void txf_canvas_destroy(txf_canvas *canvas);

// Red, green and blue, in rows from the top.
uint8_t *txf_canvas_pixels(txf_canvas *canvas);

// Whatever falls outside the canvas is dropped.
void txf_canvas_blend(txf_canvas *canvas, int x, int y, txf_colour colour, double opacity);
void txf_canvas_rectangle(txf_canvas *canvas, int x, int y, int width, int height, txf_colour colour);
// A line with round ends. With no length it is a disc.
void txf_canvas_stroke(txf_canvas *canvas, const double from[2], const double to[2], double width,
                       txf_colour colour);

// An arrow centred on `middle`; `half` is the vector from there to its tip.
void txf_canvas_arrow(txf_canvas *canvas, const double middle[2], const double half[2], double width,
                      txf_colour colour);

// A ringed dot that shows on any background.
enum { TXF_SOURCE_RED = 0xd62728, TXF_PROBE_BLUE = 0x0072b2 };
void txf_canvas_marker(txf_canvas *canvas, const double at[2], double size, uint32_t colour);

typedef enum txf_anchor { TXF_LEFT, TXF_CENTRE, TXF_RIGHT } txf_anchor;

// One line of UTF-8 text up to U+07FF, `size` pixels to the em, whose capitals are centred on y.
void txf_canvas_text(txf_canvas *canvas, double x, double y, int size, txf_anchor anchor, txf_colour colour,
                     const char *format, ...) TXF_PRINTF(7, 8);

bool txf_canvas_save(const txf_canvas *canvas, const char *path, txf_error *error);

// The same PNG in memory, with fast compression. The caller frees it.
void *txf_canvas_encode(const txf_canvas *canvas, size_t *size, txf_error *error);
