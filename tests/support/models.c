#include "tests/support/models.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/renderer.h"
#include "tests/support/support.h"

enum { SIDE = 65, MIDDLE = SIDE / 2 }; // pixels

static const txf_frame FRAME = {.cell = 1, .cells = {64, 40, 80}, .along = {1, 0}};

typedef struct model {
    txf_box wall;
    txf_volume volume;
    txf_view view;
    uint8_t pixels[SIDE][SIDE][4];
} model;

static bool read_wall(const void *wall, int z, uint8_t *solid, txf_error *error) {
    txf_box slice = txf_box_slab(txf_frame_box(&FRAME), 2, z, z + 1);
    TXF_EACH_CELL(cell, slice) *solid++ = txf_box_holds(*(const txf_box *)wall, cell);
    return true;
}

// It looks along x, from the west. The scale is from 1 to 10000.
static model empty_model(void) {
    model s = {
        .view = {SIDE, SIDE, 1, .camera = {{32, 20, 40}, 120, 270, 0}, .cloud = true, .slice = TXF_NO_SLICE}};
    s.view.scale = txf_scale_on_dark(txf_scale_narrowed(txf_scale_for_concentration(1), 1, 1e4));
    s.view.speeds = txf_scale_for_speed(8);
    device_for("fragment"); // or skip
    MUST(txf_volume_create(&s.volume, (txf_grid){txf_frame_box(&FRAME), 1}, &problem));
    return s;
}

static void fill(model *s, int from_x, int to_x, txf_point_values values) {
    txf_box slab = txf_box_slab(s->volume.grid.box, 0, from_x, to_x);
    TXF_EACH_CELL(cell, slab) s->volume.points[txf_box_index(s->volume.grid.box, cell)] = values;
}

// Returns the middle pixel.
static const uint8_t *draw(model *s) {
    txf_city city;
    txf_cloud cloud;
    txf_surfaces surfaces = {0};
    txf_renderer *renderer = txf_renderer_create(wanted_device, &problem);
    MUST(renderer && txf_city_create(&city, &FRAME, 1, TXF_DEFAULT_MAX_SIDE, &problem) &&
         txf_city_read(&city, &FRAME, 1, read_wall, &s->wall, &problem) && txf_city_build(&city, &problem));
    MUST(txf_cloud_make(&cloud, &s->view, &FRAME, &s->volume, &problem) &&
         txf_slice_add(&surfaces, &s->view, &s->volume, &problem) &&
         txf_streamlines_add(&surfaces, &s->view, &FRAME, &s->volume, &problem));
    MUST(txf_renderer_set_city(renderer, &city, &problem) &&
         txf_renderer_draw(renderer, &(txf_render_input){&s->view, &cloud, &surfaces}, s->pixels[0][0],
                           &problem));
    txf_renderer_destroy(renderer);
    free(surfaces.vertices);
    free(cloud.texture.texels);
    txf_city_free(&city);
    return s->pixels[MIDDLE][MIDDLE];
}

// Beer and Lambert's, as docs/viewing.md gives it, for a place on the scale and a path in cells.
static double opacity(double place, double path) {
    return 255 * (1 - exp(-pow(place, 3) * path * 40 / FRAME.cells[2]));
}

void a_slab_has_its_opacity(void **state) {
    model s = empty_model();
    assert_int_equal(draw(&s)[3], 0);
    for (int decades = 1; decades <= 2; decades++) {
        fill(&s, 0, 64, (txf_point_values){.scalar = powf(10, (float)decades)});
        assert_near(draw(&s)[3], opacity(decades / 4.0, 64), 2);
    }
    fill(&s, 0, 64, (txf_point_values){.scalar = 10});
    s.view.camera.azimuth = 240; // a longer path
    assert_near(draw(&s)[3], opacity(0.25, 64 / cos(M_PI / 6)), 2);
    free(s.volume.points);
}

void a_wall_hides_what_is_behind_it(void **state) {
    model s = empty_model();
    s.wall = (txf_box){{20, 10, 0}, {24, 30, 60}};
    uint8_t bare[4];
    memcpy(bare, draw(&s), sizeof bare);
    fill(&s, 30, 64, (txf_point_values){.scalar = 100});
    assert_memory_equal(draw(&s), bare, sizeof bare);
    assert_above(s.pixels[MIDDLE][MIDDLE + 14][3], 128); // beside the wall

    fill(&s, 0, 64, (txf_point_values){.scalar = 100});
    assert_near(draw(&s)[3], opacity(0.5, 20), 2);
    s.view.camera.azimuth = 90;
    assert_near(draw(&s)[3], opacity(0.5, 40), 2);
    free(s.volume.points);
}

static void assert_colour(const uint8_t *pixel, uint32_t hex) {
    for (int i = 0; i < 3; i++) assert_near(pixel[i], txf_colour_hex(hex).rgb[i], 1);
}

// From above, with north up. The colours are the middle and the end of viridis.
void a_slice_has_the_colours_of_its_scale(void **state) {
    model s = empty_model();
    fill(&s, 0, 32, (txf_point_values){.velocity = {0, 4, 0}});
    fill(&s, 32, 64, (txf_point_values){.velocity = {8, 0, 0}});
    s.view.camera = (txf_camera){{32, 20, 10}, 120, 180, 90};
    s.view.slice = 2;
    s.view.slice_at = 10;
    s.view.slice_of_speed = true;
    draw(&s);
    assert_colour(s.pixels[MIDDLE][MIDDLE - 10], 0x21918c);
    assert_colour(s.pixels[MIDDLE][MIDDLE + 10], 0xfde725);
    free(s.volume.points);
}

void a_streamline_follows_the_wind(void **state) {
    model s = empty_model();
    fill(&s, 0, 64, (txf_point_values){.velocity = {3.2F, 2.4F, 0}});
    s.view.subject = (txf_bounds){{32, 20, 10}, {32, 20, 10}};
    s.view.streamlines = 1;
    txf_surfaces ribbon = {0};
    MUST(txf_streamlines_add(&ribbon, &s.view, &FRAME, &s.volume, &problem));
    txf_bounds reach = TXF_NO_BOUNDS;
    for (const txf_vertex *v = ribbon.vertices; v < ribbon.vertices + ribbon.count; v++) {
        assert_near(v->position[1] - 20, 0.75 * ((double)v->position[0] - 32), 0.15);
        assert_colour(v->colour, 0x21918c);
        txf_bounds_add(&reach, (double[]){v->position[0], v->position[1], v->position[2]});
    }
    assert_near(txf_bounds_side(&reach, 1), 40, 1);
    free(ribbon.vertices);
    free(s.volume.points);
}
