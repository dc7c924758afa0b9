#include "core/view/view.h"

// Concentrations at a source are far above the rest, so the scale is allowed to saturate there.
txf_scale txf_view_tracer_scale(double max) {
    txf_scale scale = txf_scale_for_concentration(max / 30);
    return txf_scale_on_dark(txf_scale_narrowed(scale, scale.top / 1000, scale.top));
}

void txf_view_choose(txf_view *view, const txf_city *city, const txf_volume *volume) {
    txf_extremes extremes = txf_volume_extremes(volume);
    view->scale = txf_view_tracer_scale(extremes.max);
    view->speeds = txf_scale_for_speed(extremes.max_speed);
    view->cloud = extremes.max > 0;
    view->slice = view->cloud ? TXF_NO_SLICE : 2;
    view->slice_at = fmax(txf_bounds_side(&city->bounds, 2) / 10, 0.5);
    view->slice_of_speed = !view->cloud;
    view->streamlines = view->cloud ? 0 : 60;
    view->camera = txf_camera_default(&city->frame);
    snprintf(view->title, sizeof view->title, view->cloud ? "Concentration" : "Wind speed");
    txf_view_frame(view, city, volume);
}

// A small plume is shown with some of its surroundings.
void txf_view_frame(txf_view *view, const txf_city *city, const txf_volume *volume) {
    const txf_scale *scale = &view->scale;
    double threshold = scale->bottom * pow(scale->top / scale->bottom, 0.3);
    txf_box plume = scale->logarithmic ? txf_volume_above(volume, threshold) : (txf_box){0};
    txf_bounds *subject = &view->subject;
    *subject = txf_box_cells(plume) ? txf_grid_bounds(&volume->grid, plume) : city->bounds;
    for (int axis = 0; axis < 2; axis++) {
        double margin = fmax(0.3 * city->frame.cells[axis] - txf_bounds_side(subject, axis), 0) / 2;
        subject->lo[axis] -= margin;
        subject->hi[axis] += margin;
    }
    txf_camera_fit(&view->camera, &city->frame, subject, (double)view->width / view->height);
    view->camera.distance *= 0.9; // a plume does not fill the corners of its box
}

txf_lens txf_view_lens(const txf_view *view, const txf_frame *frame) {
    return txf_lens_of(&view->camera, frame, (double)view->width / view->height);
}
