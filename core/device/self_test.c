#include "core/device/self_test.h"

#include <math.h>

#include "core/base/half.h"
#include "core/base/hash.h"
#include "core/device/registry.h"
#include "core/kernels/common/host.h"

// A cell's index needs more bits than a half has, and a product with GAIN exactly the 24 of a float.
enum { WIDTH = 1500, CHANNELS = 5, VALUES = WIDTH * CHANNELS };
static const float GAIN = 8191.0F / 8192;

// Random halves of both signs, from the smallest subnormal up to 2.
static void random_halves(float out[VALUES]) {
    uint64_t seed = 1;
    for (int i = 0; i < VALUES; i++)
        out[i] = txf_half_value(txf_half_from((float)((i % 2 ? -1 : 1) * exp2(1 - 24 * txf_random(&seed)))));
}

static bool multiply(txf_device *device, txf_format format, float values[VALUES], txf_error *error) {
    txf_layout layout = {.box = txf_box_of_size(WIDTH, 1, 1), .channels = CHANNELS, .format = format};
    txf_registry registry = {.device = device};
    txf_field *from = NULL, *to = NULL;
    txf_registry_add(&registry, &from, (txf_declaration){"given", .layout = layout}, error);
    txf_registry_add(&registry, &to, (txf_declaration){"product", .layout = layout}, error);
    txf_pass *copy = txf_pass_create(
        &registry, (txf_pass_options){{"copy", .parameter_bytes = sizeof(Factor)}, {&from}, &to}, error);
    bool ok = copy && txf_field_write(from, layout.box, values, error) &&
              txf_pass_run(copy, layout.box, &(Factor){GAIN}, error) &&
              txf_field_read(to, layout.box, values, error);
    txf_registry_clear(&registry);
    return ok;
}

bool txf_self_test(txf_device *device, txf_format format, txf_error *error) {
    float given[VALUES], found[VALUES];
    random_halves(given);
    random_halves(found);
    if (!multiply(device, format, found, error)) return false;
    // In fp16 the exact product is within half an ulp of the given value, so it must round back to that.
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
