#include "tools/web/panel.h"

#include <math.h>

enum { NO_VALUE = 0xc8ccd0 };

void txf_panel_paint(const txf_panel *panel, size_t pixel, txf_colour colour) {
    for (int i = 0; i < 3; i++) panel->pixels[pixel][i] = (uint8_t)(colour.rgb[i] + 0.5);
    panel->pixels[pixel][3] = UINT8_MAX;
}

txf_panel txf_panel_make(txf_pool *pool, const txf_channel_picture *image, int channel,
                         const txf_scale *scale, int max_side, txf_error *error) {
    int across = txf_divide_up(image->width, max_side), up = txf_divide_up(image->height, max_side);
    txf_panel p = {txf_divide_up(image->width, across), txf_divide_up(image->height, up),
                   .scale = scale ? *scale : txf_channel_scale(image, channel)};
    size_t count = (size_t)p.width * (size_t)p.height, pixel = 0;
    p.values = txf_pool_allocate(pool, count, sizeof *p.values, error);
    p.pixels = txf_pool_allocate(pool, count, sizeof *p.pixels, error);
    if (!p.values || !p.pixels) return (txf_panel){.scale = p.scale};
    for (int y = p.height - 1; y >= 0; y--)
        for (int x = 0; x < p.width; x++, pixel++) {
            size_t cell = (size_t)y * (size_t)up * (size_t)image->width + (size_t)x * (size_t)across;
            float value = p.values[pixel] = image->values[cell * (size_t)image->stride + (size_t)channel];
            txf_panel_paint(&p, pixel,
                            isfinite(value)
                                ? txf_scale_colour(&p.scale, txf_scale_normalise(&p.scale, (double)value))
                                : txf_colour_hex(NO_VALUE));
        }
    return p;
}

json_t *txf_panel_describe(const txf_panel *panel, const char *label) {
    const txf_scale *scale = &panel->scale;
    json_t *palette = json_array();
    for (int i = 0; i < TXF_PALETTE_STOPS; i++)
        json_array_append_new(palette, json_sprintf("#%06x", scale->palette[i]));
    return json_pack("{ss si si sI sI so sf sf ss sf}", "label", label, "width", panel->width, "height",
                     panel->height, "values", (json_int_t)(uintptr_t)panel->values, "pixels",
                     (json_int_t)(uintptr_t)panel->pixels, "palette", palette, "bottom",
                     txf_scale_tick(scale, 0), "top", txf_scale_tick(scale, scale->intervals), "unit",
                     scale->unit, "perUnit", scale->per_unit);
}
