#include "core/view/city.h"

#include <stdlib.h>

enum { STONE = 0xb9c2d0, ASPHALT = 0x4a5363 };

bool txf_city_read(txf_city *city, const txf_frame *frame, int unit, int max_side, txf_slice_reader *read,
                   const void *context, txf_error *error) {
    *city = (txf_city){.frame = *frame, .grid = txf_grid_for(frame, unit, TXF_MAX_VIEW_POINTS, max_side)};
    txf_box box = city->grid.box, given = txf_box_footprint(txf_box_subsample(txf_frame_box(frame), unit)),
            solids = {0};
    int skip = city->grid.stride / unit;
    uint8_t *slice = txf_allocate(txf_box_cells(given), 1, error);
    bool ok = slice && txf_texture_create(&city->light, &city->grid, box, error);
    for (int z = 0; z < box.hi[2] && (ok = ok && read(context, z * skip, slice, error)); z++) {
        txf_box layer = txf_box_slab(box, 2, z, z + 1);
        TXF_EACH_CELL(point, layer) {
            if (!slice[txf_box_index(given, (int[]){point[0] * skip, point[1] * skip, 0})]) continue;
            city->light.texels[txf_box_index(box, point)][0] = 1;
            if (!txf_box_holds(solids, point)) solids = txf_box_union(solids, txf_box_of_cell(point));
        }
    }
    free(slice);
    city->bounds = txf_grid_bounds(&city->grid, txf_box_cells(solids) ? solids : box);
    return ok;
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
