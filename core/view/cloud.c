// The plume as a 3D texture for volume rendering, with self-shadowing.
#include "core/view/view.h"

// The densest cloud has an optical depth of 1 over this fraction of the domain's height.
static const double THICKNESS = 1.0 / 40;

bool txf_cloud_make(txf_cloud *cloud, const txf_view *view, const txf_frame *frame, const txf_volume *volume,
                    txf_error *error) {
    const txf_grid *grid = &volume->grid;
    *cloud = (txf_cloud){.step = 0.75 * grid->stride, .extinction = 1 / fmax(THICKNESS * frame->cells[2], 1)};
    txf_box box = view->cloud ? txf_volume_above(volume, view->scale.bottom) : (txf_box){0};
    if (!txf_box_cells(box)) return true;
    box.hi[0] += box.hi[2]; // with its shadow, down to the ground
    box.lo[1] -= box.hi[2] / 2;
    box.lo[2] = 0;
    box = txf_box_intersect(txf_box_grow(box, 1), grid->box);
    if (!txf_texture_create(&cloud->texture, grid, box, error)) return false;
    uint8_t(*texel)[4] = cloud->texture.texels;
    TXF_EACH_CELL(point, box) {
        double value = (double)volume->points[txf_box_index(grid->box, point)].scalar;
        (*texel++)[0] =
            value > view->scale.bottom ? (uint8_t)lround(255 * txf_scale_normalise(&view->scale, value)) : 0;
    }
    float transmittance[256];
    for (int i = 0; i < 256; i++) {
        txf_colour colour = txf_scale_colour(&view->scale, i / 255.0);
        for (int j = 0; j < 3; j++) cloud->palette[i][j] = (uint8_t)lrint(colour.rgb[j]);
        transmittance[i] =
            (float)exp(-cloud->extinction * pow(i / 255.0, 3) * grid->stride * txf_norm((double[])TXF_SUN));
    }
    return txf_light_sweep(&cloud->texture, TXF_SUNLIGHT, transmittance, error);
}
