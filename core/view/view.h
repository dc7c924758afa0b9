// What a picture of a volume shows, and how.
#pragma once

#include "core/plot/scale.h"
#include "core/view/camera.h"
#include "core/view/city.h"

enum { TXF_NO_SLICE = -1, TXF_MAX_MARKS = 256, TXF_MAX_STREAMLINES = 2000 };

typedef struct txf_mark {
    double position[3];
    uint32_t colour;
} txf_mark;

typedef struct txf_view {
    int width, height;
    int samples; // supersampling: samples along each side of a pixel
    txf_camera camera;
    txf_bounds subject; // where the streamlines start

    txf_scale scale, speeds; // of the volume's scalar, and of its velocity
    bool cloud;              // of the scalar
    int slice;               // the axis normal to the slice plane, or TXF_NO_SLICE
    double slice_at;
    bool slice_of_speed; // or else of the scalar
    int streamlines;

    char title[64], subtitle[128]; // with no title, nothing is drawn over the picture
    double wind_from;              // NaN for no wind
    int mark_count;
    txf_mark marks[TXF_MAX_MARKS];
} txf_view;

// The default view: the plume, or without one the wind at a tenth of the solids' height.
void txf_view_choose(txf_view *view, const txf_city *city, const txf_volume *volume);

// The scale for a plume with that greatest value.
txf_scale txf_view_tracer_scale(double max);

// Sets the subject and the camera's target and distance.
void txf_view_frame(txf_view *view, const txf_city *city, const txf_volume *volume);
txf_lens txf_view_lens(const txf_view *view, const txf_frame *frame);

// ---- What the renderer draws, each made in the file of its name

// Channel 0 is the position on the colour scale. The texture covers only the cloud, and may be empty.
typedef struct txf_cloud {
    txf_texture texture;
    double step;       // along a ray
    double extinction; // per cell at the top of the scale; proportional to the cube of the position on it
    uint8_t palette[256][4];
} txf_cloud;

bool txf_cloud_make(txf_cloud *cloud, const txf_view *view, const txf_frame *frame, const txf_volume *volume,
                    txf_error *error);
bool txf_slice_add(txf_surfaces *surfaces, const txf_view *view, const txf_volume *volume, txf_error *error);
bool txf_streamlines_add(txf_surfaces *surfaces, const txf_view *view, const txf_frame *frame,
                         const txf_volume *volume, txf_error *error);

// The title, the scales, the marks and a compass.
void txf_legend_draw(txf_canvas *canvas, const txf_view *view, const txf_frame *frame);
