#include "core/device/self_test.h"

#include <math.h>

#include "core/base/half.h"
#include "core/base/hash.h"
#include "core/kernels/host.h"

// Rows are long, so that a cell's address needs more bits than a half has. A product with the gain needs all
// 24 bits of a float, and no more.
enum { WIDTH = 1500, CHANNELS = 5, VALUES = WIDTH * CHANNELS };
static const float GAIN = 8191.0F / 8192;

// Of both signs, from the smallest halves up to 2, with as many bits as a half holds.
static void draw_values(float values[VALUES]) {
    uint64_t seed = 1;
    for (int i = 0; i < VALUES; i++)
        values[i] =
            txf_half_value(txf_half_from((float)((i % 2 ? -1 : 1) * exp2(1 - 24 * txf_random(&seed)))));
}

static bool multiply(txf_device *device, txf_format format, float values[VALUES], txf_error *error) {
    txf_layout layout = {.box = txf_box_of_size(WIDTH, 1, 1), .channels = CHANNELS, .format = format};
    txf_field *from = txf_field_create(device, &layout, error),
              *to = from ? txf_field_create(device, &layout, error) : NULL;
    txf_kernel_options options = {
        .name = "copy", .inputs = {from}, .output = to, .parameter_bytes = sizeof(Gain)};
    txf_kernel *kernel = to ? txf_kernel_create(device, &options, error) : NULL;
    txf_launch launch = {
        .inputs = {from}, .output = to, .region = txf_region_of(layout.box), .parameters = &(Gain){GAIN}};
    bool ok = kernel && txf_field_write(from, layout.box, values, error) &&
              txf_kernel_run(kernel, &launch, error) && txf_field_read(to, layout.box, values, error);
    txf_kernel_destroy(kernel);
    txf_field_destroy(to);
    txf_field_destroy(from);
    return ok;
}

bool txf_self_test(txf_device *device, txf_format format, txf_error *error) {
    float given[VALUES], found[VALUES];
    draw_values(given);
    draw_values(found);
    if (!multiply(device, format, found, error)) return false;
    // The exact product is less than half a step of a half from the given value, so it must round back to
    // that.
    for (int i = 0; i < VALUES; i++) {
        float expected = format == TXF_FLOAT16 ? given[i] : GAIN * given[i];
        const txf_adapter *adapter = txf_device_adapter(device);
        if (found[i] != expected)
            return txf_fail(error, TXF_NO_DEVICE,
                            "%s on %s is not exact enough for %s: it gave %.9g where %.9g is right; use %s",
                            txf_backend_name(adapter->backend), adapter->name,
                            format == TXF_FLOAT16 ? "fp16" : "fp32", (double)found[i], (double)expected,
                            format == TXF_FLOAT16 ? "--precision fp32" : "another --backend or --device");
    }
    return true;
}
