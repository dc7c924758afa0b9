#include "core/plot/canvas.h"

#include <freetype/freetype.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/embedded.h"
#include "core/base/file.h"

struct txf_canvas {
    int width, height;
    uint8_t *pixels; // RGB, in rows from the top
    FT_Library freetype;
    FT_Face font;
};

txf_canvas *txf_canvas_create(int width, int height, txf_error *error) {
    txf_canvas *canvas = txf_allocate(1, sizeof *canvas, error);
    if (!canvas) return NULL;
    *canvas = (txf_canvas){
        .width = width, .height = height, .pixels = txf_allocate((size_t)width * (size_t)height, 3, error)};
    const txf_embedded *font = txf_embedded_find("font.ttf");
    if (canvas->pixels && FT_Init_FreeType(&canvas->freetype) == 0 &&
        FT_New_Memory_Face(canvas->freetype, (const FT_Byte *)font->start, font->end - font->start, 0,
                           &canvas->font) == 0) {
        memset(canvas->pixels, 255, 3 * (size_t)width * (size_t)height);
        return canvas;
    }
    txf_error_set(error, TXF_FAILED, "FreeType cannot read the built-in font");
    txf_canvas_destroy(canvas);
    return NULL;
}

void txf_canvas_destroy(txf_canvas *canvas) {
    if (!canvas) return;
    FT_Done_FreeType(canvas->freetype); // and its font
    free(canvas->pixels);
    free(canvas);
}

uint8_t *txf_canvas_pixels(txf_canvas *canvas) { return canvas->pixels; }

void txf_canvas_blend(txf_canvas *canvas, int x, int y, txf_colour colour, double opacity) {
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height) return;
    uint8_t *pixel = canvas->pixels + 3 * ((size_t)y * (size_t)canvas->width + (size_t)x);
    txf_colour mixed = txf_colour_mix((txf_colour){{pixel[0], pixel[1], pixel[2]}}, colour, opacity);
    for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)lrint(mixed.rgb[i]);
}

void txf_canvas_rectangle(txf_canvas *canvas, int x, int y, int width, int height, txf_colour colour) {
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++) txf_canvas_blend(canvas, column, row, colour, 1);
}

void txf_canvas_stroke(txf_canvas *canvas, const double from[2], const double to[2], double width,
                       txf_colour colour) {
    double dx = to[0] - from[0], dy = to[1] - from[1], squared = fmax(dx * dx + dy * dy, 1e-9);
    for (int y = (int)(fmin(from[1], to[1]) - width); y <= fmax(from[1], to[1]) + width; y++)
        for (int x = (int)(fmin(from[0], to[0]) - width); x <= fmax(from[0], to[0]) + width; x++) {
            double px = x + 0.5 - from[0], py = y + 0.5 - from[1],
                   along = fmin(fmax((px * dx + py * dy) / squared, 0), 1);
            double inside = 0.5 * width - hypot(px - along * dx, py - along * dy);
            txf_canvas_blend(canvas, x, y, colour, fmin(fmax(inside + 0.5, 0), 1));
        }
}

void txf_canvas_arrow(txf_canvas *canvas, const double middle[2], const double half[2], double width,
                      txf_colour colour) {
    const double dx = half[0], dy = half[1], tip[] = {middle[0] + dx, middle[1] + dy};
    txf_canvas_stroke(canvas, (double[]){middle[0] - dx, middle[1] - dy}, tip, width, colour);
    for (int side = -1; side <= 1; side += 2)
        txf_canvas_stroke(canvas, tip,
                          (double[]){tip[0] - 0.6 * dx - side * dy / 3, tip[1] - 0.6 * dy + side * dx / 3},
                          width, colour);
}

void txf_canvas_marker(txf_canvas *canvas, const double at[2], double size, uint32_t colour) {
    txf_canvas_stroke(canvas, at, at, size, txf_colour_hex(0x222222));
    txf_canvas_stroke(canvas, at, at, 0.7 * size, txf_colour_hex(0xffffff));
    txf_canvas_stroke(canvas, at, at, 0.4 * size, txf_colour_hex(colour));
}

// Returns the pen's position after the text. With no opacity it only measures.
static int draw_glyphs(txf_canvas *canvas, int pen, int baseline, const char *text, txf_colour colour,
                       double opacity) {
    for (; *text; text++) {
        FT_ULong code = (unsigned char)*text;
        if (code >= 0xc0 && text[1]) code = (code & 31) << 6 | (*++text & 63);
        if (FT_Load_Char(canvas->font, code, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) continue;
        FT_GlyphSlot glyph = canvas->font->glyph;
        for (int row = 0; row < (int)glyph->bitmap.rows; row++)
            for (int column = 0; column < (int)glyph->bitmap.width; column++)
                txf_canvas_blend(canvas, pen + glyph->bitmap_left + column,
                                 baseline - glyph->bitmap_top + row, colour,
                                 opacity * glyph->bitmap.buffer[row * glyph->bitmap.pitch + column] / 255);
        pen += (int)(glyph->advance.x / 64);
    }
    return pen;
}

void txf_canvas_text(txf_canvas *canvas, double x, double y, int size, txf_anchor anchor, txf_colour colour,
                     const char *format, ...) {
    char text[256];
    TXF_FORMAT(text, sizeof text, format);
    FT_Set_Pixel_Sizes(canvas->font, 0, (FT_UInt)size);
    double width = draw_glyphs(canvas, 0, 0, text, colour, 0), caps = 0.73 * size;
    draw_glyphs(canvas, (int)lround(x - 0.5 * anchor * width), (int)lround(y + 0.5 * caps), text, colour, 1);
}

static png_image image_of(const txf_canvas *canvas) {
    return (png_image){.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB};
}

bool txf_canvas_save(const txf_canvas *canvas, const char *path, txf_error *error) {
    png_image image = image_of(canvas);
    txf_error own = {0};
    if (!png_image_write_to_file(&image, txf_path_temporary(path).text, 0, canvas->pixels, 0, NULL))
        txf_error_set(&own, TXF_FAILED, "cannot write %s: %s", path, image.message);
    return txf_file_publish(path, &own) || txf_fail(error, own.status, "%s", own.message);
}

void *txf_canvas_encode(const txf_canvas *canvas, size_t *size, txf_error *error) {
    png_image image = image_of(canvas);
    image.flags = PNG_IMAGE_FLAG_FAST;
    *size = 4 * (size_t)canvas->width * (size_t)canvas->height + 4096; // more than with no compression
    void *bytes = txf_allocate(*size, 1, error);
    if (bytes && png_image_write_to_memory(&image, bytes, size, 0, canvas->pixels, 0, NULL)) return bytes;
    txf_error_set(error, TXF_FAILED, "cannot encode a picture: %s", image.message);
    free(bytes);
    return NULL;
}
