#include "core/plot/map_picture.h"

#include <stdlib.h>

// In pixels: the limits of the map's area, the margins around it, and the size of labels.
enum { MAX_WIDTH = 1200, MAX_HEIGHT = 1100, MIN_WIDTH = 560, MIN_HEIGHT = 240 };
enum { LEFT = 28, TOP = 88, RIGHT = 130, BOTTOM = 92, LABEL = 15 };

static const txf_colour INK = {{34, 34, 34}}, GREY = {{105, 105, 105}}, WHITE = {{255, 255, 255}};

enum { NO_VALUE = 0xf4f4f0 }; // the colour of clean air, where no tracer has arrived

typedef struct page {
    const txf_map *map;
    txf_canvas *canvas;
    int width, height; // of the map's area
    double metres;     // per pixel
} page;

static void lay_out(page *p) {
    const txf_frame *frame = &p->map->area;
    double length = frame->cells[0] * frame->cell, breadth = frame->cells[1] * frame->cell;
    double cosine = fabs(frame->along[0]), sine = fabs(frame->along[1]);
    double east = cosine * length + sine * breadth, north = sine * length + cosine * breadth;
    p->metres = fmax(east / MAX_WIDTH, north / MAX_HEIGHT);
    p->width = txf_max((int)lround(east / p->metres), MIN_WIDTH);
    p->height = txf_max((int)lround(north / p->metres), MIN_HEIGHT);
}

typedef enum cover { OUTSIDE, BUILDING, AIR } cover;

// At a place in the map's area, in pixels.
static txf_colour colour_at(const page *p, double x, double y, uint8_t *found) {
    const txf_map *map = p->map;
    double at[3], world[] = {map->area.centre[0] + (x - 0.5 * p->width) * p->metres,
                             map->area.centre[1] - (y - 0.5 * p->height) * p->metres};
    const txf_map_slice *level = txf_map_slice_find(map->slice, world, at);
    size_t column = level ? txf_map_slice_column(level, at) : 0;
    *found = !level ? OUTSIDE : level->solid[column] ? BUILDING : AIR;
    if (*found != AIR) return level ? txf_colour_hex(map->building) : WHITE;
    double value = map->is_layout ? (double)level->statistics[map->statistic][column]
                                  : txf_map_slice_value(level, map->statistic, at);
    return isnan(value) ? txf_colour_hex(NO_VALUE)
                        : txf_scale_colour(&map->scale, txf_scale_normalise(&map->scale, value));
}

static bool is_on_edge(const page *p, const uint8_t *covers, int x, int y) {
    const uint8_t *own = covers + (size_t)y * (size_t)p->width + (size_t)x;
    return (x > 0 && own[-1] != *own) || (x + 1 < p->width && own[1] != *own) ||
           (y > 0 && own[-p->width] != *own) || (y + 1 < p->height && own[p->width] != *own);
}

// One sample a pixel, and then 2 x 2 to anti-alias the edges of rotated buildings.
static bool draw_field(const page *p, txf_error *error) {
    uint8_t *covers = txf_allocate((size_t)p->width, (size_t)p->height, error);
    if (!covers) return false;
#pragma omp parallel for
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++) {
            txf_colour colour = colour_at(p, x + 0.5, y + 0.5, &covers[y * p->width + x]);
            txf_canvas_blend(p->canvas, LEFT + x, TOP + y, colour, 1);
        }
#pragma omp parallel for
    for (int y = 0; y < p->height; y++)
        for (int x = 0; x < p->width; x++)
            for (int i = 0; i < 4 && is_on_edge(p, covers, x, y); i++) {
                txf_colour colour =
                    colour_at(p, x + (i % 2 ? 0.75 : 0.25), y + (i / 2 ? 0.75 : 0.25), &(uint8_t){0});
                txf_canvas_blend(p->canvas, LEFT + x, TOP + y, colour, 1.0 / (i + 1));
            }
    free(covers);
    return true;
}

static void draw_marker(const page *p, const double at[2], uint32_t colour) {
    txf_canvas_marker(p->canvas, at, 13, colour);
}

static void find_pixel(const page *p, double x, double y, double pixel[2]) {
    const double *centre = p->map->area.centre;
    pixel[0] = LEFT + 0.5 * p->width + (x - centre[0]) / p->metres;
    pixel[1] = TOP + 0.5 * p->height - (y - centre[1]) / p->metres;
    // A point outside the domain goes to the margin, on its side.
    pixel[0] = fmin(fmax(pixel[0], LEFT - 10), LEFT + p->width + 10);
    pixel[1] = fmin(fmax(pixel[1], TOP - 10), TOP + p->height + 10);
}

// A point is a marker, a line is itself, and a box is its outline.
static void draw_source(const page *p, const txf_case_source *source) {
    bool box = source->spread == TXF_IN_BOX;
    double from[2], to[2];
    for (int i = 0; i < (box ? 5 : source->point_count); i++) {
        find_pixel(p, source->points[box ? (i + 1) / 2 % 2 : i].position[0],
                   source->points[box ? i / 2 % 2 : i].position[1], to);
        if (i) txf_canvas_stroke(p->canvas, from, to, 3, txf_colour_hex(TXF_SOURCE_RED));
        if (source->spread == TXF_AT_POINT) draw_marker(p, to, TXF_SOURCE_RED);
        for (int axis = 0; axis < 2; axis++) from[axis] = to[axis];
    }
}

// Its outline, with its cell size at the corner that is highest in the picture.
static void draw_box(const page *p, txf_frame box) {
    double corners[5][3], *top = corners[0];
    for (int i = 0; i < 5; i++) {
        txf_frame_to_world(&box,
                           (double[]){(i + 1) / 2 % 2 ? box.cells[0] : 0, i / 2 % 2 ? box.cells[1] : 0, 0},
                           corners[i]);
        find_pixel(p, corners[i][0], corners[i][1], corners[i]);
        if (i) txf_canvas_stroke(p->canvas, corners[i - 1], corners[i], 1.5, INK);
        if (corners[i][1] + 0.01 * corners[i][0] < top[1] + 0.01 * top[0]) top = corners[i];
    }
    txf_canvas_text(p->canvas, top[0], top[1] - 0.6 * LABEL, LABEL, TXF_LEFT, INK, "%g m", box.cell);
}

static void draw_points(const page *p) {
    const txf_case *c = p->map->c;
    for (int i = 0; p->map->is_layout && i < c->nest.count; i++) draw_box(p, txf_case_level_frame(c, i, i));
    for (int i = 0; p->map->is_layout && i < c->probe_count; i++) {
        double at[2];
        find_pixel(p, c->probes[i].position[0], c->probes[i].position[1], at);
        draw_marker(p, at, TXF_PROBE_BLUE);
    }
    for (int i = 0; i < c->source_count; i++) draw_source(p, &c->sources[i]);
    for (const txf_steering_event *event = p->map->events; event; event = event->next) {
        txf_point point = event->source;
        if (point.node) draw_source(p, &(txf_case_source){.points = &point, .point_count = 1});
    }
}

static void draw_scale_bar(const page *p, int y) {
    double metres = txf_round_number(0.25 * p->width * p->metres);
    int length = (int)lround(metres / p->metres);
    txf_canvas_rectangle(p->canvas, LEFT, y + 6, length, 7, INK);
    txf_canvas_rectangle(p->canvas, LEFT + length / 2, y + 7, length - length / 2 - 1, 5, WHITE);
    txf_canvas_text(p->canvas, LEFT, y - 7, LABEL, TXF_LEFT, INK, "0");
    txf_canvas_text(p->canvas, LEFT + length, y - 7, LABEL, TXF_RIGHT, INK, "%g m", metres);
}

// Centred on (x, y), along a unit vector in the world.
static void draw_arrow(const page *p, double x, double y, const double heading[2]) {
    txf_canvas_arrow(p->canvas, (double[]){x, y}, (double[]){18 * heading[0], -18 * heading[1]}, 2.5, INK);
}

// The row under the map.
static void draw_legend(const page *p) {
    const txf_case *c = p->map->c;
    const int y = TOP + p->height + BOTTOM / 2, right = LEFT + p->width;
    draw_scale_bar(p, y);
    draw_arrow(p, right + 36, y, (double[]){0, 1});
    txf_canvas_text(p->canvas, right + 52, y, 20, TXF_LEFT, INK, "N");
    if (c->wind.blows) {
        draw_arrow(p, right - 160, y, c->frame.along);
        txf_canvas_text(p->canvas, right - 132, y, LABEL, TXF_LEFT, INK, "wind from %.4g°",
                        c->wind.from - 360 * floor(c->wind.from / 360));
    }
    if (c->has_tracer) {
        draw_marker(p, (double[]){right - 278, y}, TXF_SOURCE_RED);
        txf_canvas_text(p->canvas, right - 264, y, LABEL, TXF_LEFT, INK, "source");
    }
    if (p->map->is_layout && c->probe_count) {
        draw_marker(p, (double[]){right - 389, y}, TXF_PROBE_BLUE);
        txf_canvas_text(p->canvas, right - 375, y, LABEL, TXF_LEFT, INK, "probe");
    }
    if (!p->map->is_layout && !txf_geometry_is_empty(&c->geometry)) {
        txf_canvas_rectangle(p->canvas, right - 396, y - 7, 14, 14, txf_colour_hex(p->map->building));
        txf_canvas_text(p->canvas, right - 375, y, LABEL, TXF_LEFT, INK, "buildings");
    }
}

bool txf_picture_write(const txf_map *map, const char *path, txf_error *error) {
    page p = {.map = map};
    lay_out(&p);
    p.canvas = txf_canvas_create(LEFT + p.width + RIGHT, TOP + p.height + BOTTOM, error);
    if (!p.canvas) return false;
    txf_canvas_text(p.canvas, LEFT, 32, 24, TXF_LEFT, INK, "%s", map->title);
    txf_canvas_text(p.canvas, LEFT, 62, LABEL, TXF_LEFT, GREY, "%s", map->subtitle);
    bool ok = draw_field(&p, error);
    draw_points(&p);
    txf_scale_draw(&map->scale, p.canvas, LEFT + p.width + 26, TOP, txf_min(p.height - 8, 494), LABEL, INK);
    draw_legend(&p);
    ok = ok && txf_canvas_save(p.canvas, path, error);
    txf_canvas_destroy(p.canvas);
    return ok;
}
