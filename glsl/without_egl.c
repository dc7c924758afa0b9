// Stubs of the renderer for a build without EGL.
#include "glsl/renderer.h"

static bool refuse(txf_error *error) {
    return txf_fail(error, TXF_NO_DEVICE, "this build has no EGL, so it cannot draw in 3D");
}

txf_renderer *txf_renderer_create(const char *device, txf_error *error) {
    refuse(error);
    return NULL;
}

void txf_renderer_destroy(txf_renderer *renderer) {}
int txf_renderer_longest_side(const txf_renderer *renderer) { return TXF_DEFAULT_MAX_SIDE; }

bool txf_renderer_set_city(txf_renderer *renderer, const txf_city *city, txf_error *error) {
    return refuse(error);
}

bool txf_renderer_draw(txf_renderer *self, const txf_render_input *input, uint8_t *rgba, txf_error *error) {
    return refuse(error);
}
