#include "core/simulation/view_volume.h"

#include <stdlib.h>

void txf_view_volume_init(txf_view_volume *self, const txf_model *model, const txf_solver *solver,
                          double max_points, const char *tracer) {
    const txf_case *c = model->c;
    txf_frame view = txf_case_view(c);
    *self = (txf_view_volume){c, .grid = txf_grid_for(&view, 1, max_points, TXF_DEFAULT_MAX_SIDE)};
    for (int i = 0; i <= c->view_level; i++, solver = txf_solver_coarser(solver))
        self->levels[i] =
            (txf_downsample){solver, txf_grid_of(&c->solids[i].frame, txf_max(self->grid.stride >> i, 1)),
                             model->speed_unit, .tracer = tracer};
}

bool txf_view_volume_take(txf_view_volume *self, txf_volume *volume, txf_error *error) {
    const txf_case *c = self->c;
    if (!c->view_level) return txf_downsample_take(self->levels, volume, error);
    for (int i = 0; i <= c->view_level; i++)
        if (!txf_downsample_take(&self->levels[i], &self->parts[i], error)) return false;
    if (!self->parts->points) return true; // on the other ranks
    if (!volume->points && !txf_volume_create(volume, self->grid, error)) return false;
    txf_frame view = txf_case_view(c);
    for (int i = c->view_level; i >= 0; i--)
        txf_volume_paste(volume, &view, &self->parts[i], &c->solids[i].frame, txf_solids_box(&c->solids[i]));
    return true;
}

void txf_view_volume_free(txf_view_volume *self) {
    for (int i = 0; i < TXF_MAX_LEVELS; i++) {
        txf_downsample_free(&self->levels[i]);
        free(self->parts[i].points);
    }
}
