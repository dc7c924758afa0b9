#include "tools/web/capture.h"

#include <stdlib.h>

#include "core/base/escape.h"
#include "core/base/file.h"
#include "glsl/field.h"
#include "glsl/glsl.h"
#include "tools/web/panel.h"

enum { MAX_LAUNCHES = 12, MAX_RECTANGLES = 256, MAX_SIDE = 384 }; // the last is of a panel, in pixels

static struct {
    json_t *launches; // NULL between captures
    int count;
    txf_pool *pool;
    FILE *out;
    char *trace;
    size_t traced, taken; // bytes of it
} capture;

static json_t *textures_of(txf_field *field, txf_error *error) {
    json_t *textures = json_array();
    txf_raw_texture t = {0};
    for (int i = 0; !error->status && txf_field_texture(field, i, &t, error); i++, t.values = NULL) {
        txf_channel_picture image = {
            .width = t.width, .height = t.height, .stride = t.stride, .values = t.values};
        json_t *panels = json_array();
        for (int channel = 0; channel < t.channels; channel++) {
            char label[32];
            snprintf(label, sizeof label, "channel %d (%c)", t.first_channel + channel, "RGBA"[channel]);
            txf_panel panel = txf_panel_make(capture.pool, &image, channel, NULL, MAX_SIDE, error);
            json_array_append_new(panels, txf_panel_describe(&panel, label));
        }
        json_array_append_new(textures,
                              json_pack("{ss si si si so}", "field", txf_field_name(field), "number", i,
                                        "width", t.width, "height", t.height, "panels", panels));
        free(t.values);
    }
    free(t.values);
    return textures;
}

// In texels of the target, as x, y, width and height.
static json_t *rectangles_of(const txf_launch *launch) {
    const txf_atlas *atlas = txf_gl_atlas(launch->output);
    json_t *rectangles = json_array();
    for (int i = 0; i < launch->region.count; i++) TXF_EACH_STRIP(box, atlas, launch->region.boxes[i]) {
            for (int z = box.lo[2], texel[2]; z < box.hi[2] && json_array_size(rectangles) < MAX_RECTANGLES;
                 z++)
                if (txf_atlas_locate(atlas, 0, (int[]){box.lo[0], box.lo[1], z}, texel))
                    json_array_append_new(rectangles, json_pack("[iiii]", texel[0], texel[1],
                                                                txf_box_size(box, 0), txf_box_size(box, 1)));
        }
    return rectangles;
}

static json_t *source_of(const txf_kernel *kernel, txf_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = txf_text_open(&text, &size, error);
    if (out) txf_fragment_backend.kernel_print(kernel, out, error);
    json_t *source = txf_text_to_json(out && txf_text_close(out, error) ? text : "");
    free(text);
    return source;
}

static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) {
    if (!capture.launches || capture.count++ >= MAX_LAUNCHES) {
        txf_device_trace(kernel->device, NULL);
        return txf_fragment_backend.kernel_run(kernel, launch, error);
    }
    json_t *inputs = json_array();
    for (int i = 0; i < kernel->input_count; i++) {
        json_t *textures = textures_of(launch->inputs[i], error);
        json_array_extend(inputs, textures);
        json_decref(textures);
    }
    txf_fragment_backend.kernel_run(kernel, launch, error);
    fflush(kernel->device->trace);
    json_t *trace = txf_text_to_json(capture.trace + capture.taken);
    capture.taken = capture.traced;
    json_array_append_new(capture.launches,
                          json_pack("{so so so so so so}", "name", txf_text_to_json(kernel->variant), "trace",
                                    trace, "inputs", inputs, "targets", textures_of(launch->output, error),
                                    "rectangles", rectangles_of(launch), "source", source_of(kernel, error)));
    return !error->status;
}

const txf_backend *txf_capturing_backend(void) {
    static txf_backend backend;
    backend = txf_fragment_backend;
    backend.kernel_run = kernel_run;
    return &backend;
}

bool txf_capture_begin(txf_device *device, txf_pool *pool, txf_error *error) {
    capture.out = txf_text_open(&capture.trace, &capture.traced, error);
    if (!capture.out) return false;
    txf_device_trace(device, capture.out);
    capture.launches = json_array();
    capture.pool = pool;
    capture.count = 0;
    capture.taken = 0;
    return true;
}

json_t *txf_capture_end(txf_device *device, txf_error *error) {
    txf_device_trace(device, NULL);
    txf_text_close(capture.out, error);
    free(capture.trace);
    json_t *result = json_pack("{so si}", "launches", capture.launches, "count", capture.count);
    capture.launches = NULL;
    return result;
}
