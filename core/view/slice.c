// A plane through the volume, as a mesh with a colour at each point.
#include "core/view/view.h"

enum { MAX_QUADS = 512 }; // along a side

static txf_vertex vertex_at(const txf_view *view, const txf_volume *volume, const double position[3]) {
    const txf_scale *scale = view->slice_of_speed ? &view->speeds : &view->scale;
    txf_point_values values = txf_volume_at(volume, position);
    double value = view->slice_of_speed ? txf_speed_of(values) : (double)values.scalar;
    // Clean air, and a place that the tracer never reached, have a colour that is on no scale.
    bool blank = isnan(value) || (scale->logarithmic && value < scale->bottom);
    return txf_vertex_at(position, blank ? txf_colour_hex(0x1c2030)
                                         : txf_scale_colour(scale, txf_scale_normalise(scale, value)));
}

bool txf_slice_add(txf_surfaces *surfaces, const txf_view *view, const txf_volume *volume, txf_error *error) {
    if (view->slice == TXF_NO_SLICE) return true;
    const int u = (view->slice + 1) % 3, v = (view->slice + 2) % 3, *points = volume->grid.box.hi;
    const int columns = txf_min(points[u], MAX_QUADS), rows = txf_min(points[v], MAX_QUADS);
    txf_bounds all = txf_grid_bounds(&volume->grid, volume->grid.box);
    txf_vertex lines[2][MAX_QUADS + 1];
    double position[3];
    position[view->slice] = view->slice_at + 0.02; // avoids z-fighting with a roof in the same plane
    for (int row = 0; row <= rows; row++) {
        txf_vertex *line = lines[row % 2], *last = lines[1 - row % 2];
        position[v] = all.lo[v] + txf_bounds_side(&all, v) * row / rows;
        for (int i = 0; i <= columns; i++) {
            position[u] = all.lo[u] + txf_bounds_side(&all, u) * i / columns;
            line[i] = vertex_at(view, volume, position);
            if (!row || !i) continue;
            txf_vertex quad[] = {last[i - 1], last[i], line[i], line[i - 1]};
            if (!txf_surfaces_add_quad(surfaces, quad, error)) return false;
        }
    }
    return true;
}
