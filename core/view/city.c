#include "core/view/city.h"

#include <stdlib.h>

enum { STONE = 0xb9c2d0, ASPHALT = 0x4a5363 };

bool txf_city_create(txf_city *city, const txf_frame *frame, int unit, int max_side, txf_error *error) {
    *city = (txf_city){.frame = *frame, .grid = txf_grid_for(frame, unit, TXF_MAX_VIEW_POINTS, max_side)};
    return txf_texture_create(&city->light, &city->grid, city->grid.box, error);
}

static void find_bounds(txf_city *city) {
    txf_box solids = {0};
    TXF_EACH_CELL(point, city->grid.box) {
        if (city->light.texels[txf_box_index(city->grid.box, point)][0] && !txf_box_holds(solids, point))
            solids = txf_box_union(solids, txf_box_of_cell(point));
    }
    city->bounds = txf_grid_bounds(&city->grid, txf_box_cells(solids) ? solids : city->grid.box);
}

bool txf_city_read(txf_city *city, const txf_frame *level, int unit, txf_slice_reader *read,
                   const void *context, txf_error *error) {
    txf_box points = txf_grid_points_in(&city->grid, &city->frame, level, txf_frame_box(level)),
            given = txf_box_footprint(txf_grid_of(level, unit).box);
    double first[] = {0.5, 0.5, 0.5}, step = city->grid.stride * city->frame.cell / level->cell;
    txf_frame_convert(&city->frame, level, first, first);
    uint8_t *slice = txf_allocate(txf_box_cells(given), 1, error);
    for (int z = points.lo[2];
         slice && z < points.hi[2] && read(context, (int)(first[2] + step * z) / unit, slice, error); z++) {
        txf_box layer = txf_box_slab(points, 2, z, z + 1);
        TXF_EACH_CELL(p, layer) {
            const int column[] = {(int)(first[0] + step * p[0]) / unit, (int)(first[1] + step * p[1]) / unit,
                                  0};
            city->light.texels[txf_box_index(city->grid.box, p)][0] =
                slice[txf_box_index(given, column)] != 0;
        }
    }
    free(slice);
    find_bounds(city);
    return error->status == TXF_OK;
}

static bool is_solid(const txf_city *city, const int at[3]) {
    return txf_box_holds(city->grid.box, at) && city->light.texels[txf_box_index(city->grid.box, at)][0];
}

static bool is_exposed(const txf_city *city, const int point[3], int axis, int side) {
    int beyond[3] = {point[0], point[1], point[2]};
    beyond[axis] += side ? 1 : -1;
    return is_solid(city, point) && beyond[2] >= 0 && !is_solid(city, beyond);
}

static bool add_face(txf_city *city, txf_box box, int axis, int side, uint32_t colour, txf_error *error) {
    txf_bounds bounds = txf_grid_bounds(&city->grid, box);
    txf_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const bool high[] = {side, (i + 1) / 2 % 2, i / 2};
        double position[3];
        for (int j = 0; j < 3; j++)
            position[(axis + j) % 3] = (high[j] ? bounds.hi : bounds.lo)[(axis + j) % 3];
        position[2] = fmax(position[2], 0);
        corners[i] = txf_vertex_at(position, txf_colour_hex(colour));
        corners[i].normal[axis] = side ? 127 : -127;
    }
    return txf_surfaces_add_quad(&city->surfaces, corners, error);
}

// Merges each run of exposed faces, up a wall or along a roof, into a quad. Adds those starting at `point`.
static void add_runs(txf_city *city, const int point[3], txf_error *error) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, side = face % 2, along = axis == 2 ? 0 : 2;
        int next[3] = {point[0], point[1], point[2]};
        next[along]--;
        if (!is_exposed(city, point, axis, side) || is_exposed(city, next, axis, side)) continue;
        for (next[along] += 2; is_exposed(city, next, axis, side);) next[along]++;
        add_face(city, txf_box_slab(txf_box_of_cell(point), along, point[along], next[along]), axis, side,
                 STONE, error);
    }
}

bool txf_city_build(txf_city *city, txf_error *error) {
    add_face(city, txf_box_beyond(city->grid.box, 2, 0, 1), 2, 1, ASPHALT, error);
    const uint8_t *texel = city->light.texels[0];
    TXF_EACH_CELL(point, city->grid.box) {
        if (*texel) add_runs(city, point, error);
        texel += sizeof *city->light.texels;
    }
    static const float transmittance[256] = {1};
    return !error->status && txf_light_sweep(&city->light, TXF_SUNLIGHT, transmittance, error) &&
           txf_light_sweep(&city->light, TXF_SKYLIGHT, transmittance, error);
}

void txf_city_free(txf_city *city) {
    free(city->light.texels);
    free(city->surfaces.vertices);
}

bool txf_city_hit(const txf_city *city, const double eye[3], const double ray[3], double place[3]) {
    const txf_bounds *all = &city->light.bounds;
    double step = 0.25 * city->grid.stride, offset[3];
    txf_subtract(all->lo, eye, offset);
    bool in_air = false;
    for (int i = 0; i * step < txf_norm(offset) + txf_bounds_diagonal(all); i++) {
        double at[3];
        int point[3];
        for (int axis = 0; axis < 3; axis++) {
            at[axis] = eye[axis] + i * step * ray[axis];
            point[axis] = (int)floor((at[axis] - all->lo[axis]) / city->grid.stride);
        }
        if (at[2] < 0 || is_solid(city, point)) return in_air;
        in_air = txf_box_holds(city->grid.box, point);
        for (int axis = 0; in_air && axis < 3; axis++)
            place[axis] = txf_grid_position(&city->grid, point[axis]);
    }
    return false;
}
