#include "tests/support/rounding.h"

#include <stdlib.h>

#include "core/base/half.h"

enum { STEPS = 256 };

// With no randomness the mean would be off by 0.3 of a gap, and with truncation by up to 0.7.
static void check_product(txf_kernel *copy, txf_launch launch, float given, float gain) {
    float exact = gain * given, nearest = txf_half_value(txf_half_from(exact));
    double gap = fmax(exp2(floor(log2(fabs((double)exact))) - 10), 0x1p-24), sum = 0;
    txf_box box = launch.region.boxes[0];
    launch.parameters = &(Factor){gain};
    MUST(txf_field_fill(launch.inputs[0], given, &problem));
    for (launch.seed = 0; launch.seed < STEPS; launch.seed++) {
        MUST(txf_kernel_run(copy, &launch, &problem));
        float *values = txf_field_fetch(launch.output, box, &problem);
        MUST(values);
        for (size_t i = 0; i < txf_box_cells(box); i++) {
            assert_true(fabs((double)(values[2 * i] - exact)) < gap && values[2 * i + 1] == nearest);
            sum += (double)(values[2 * i] - exact);
        }
        free(values);
    }
    // Five standard deviations of a mean of 256 x 210 draws that are independent in pairs.
    assert_near(sum / STEPS / (double)txf_box_cells(box) / gap, 0, 0.01);
}

void assert_fair_rounding(const char *backend) {
    txf_device *device = device_for(backend);
    txf_layout layout = {
        .box = txf_box_of_size(7, 6, 5), .channels = 2, .format = TXF_FLOAT16, .dithered = 1};
    txf_field *from = txf_field_create(device, &layout, &problem),
              *to = txf_field_create(device, &layout, &problem);
    txf_kernel_options options = {
        .name = "copy", .inputs = {from}, .output = to, .parameter_bytes = sizeof(Factor)};
    MUST(from && to);
    txf_kernel *copy = txf_kernel_create(device, &options, &problem);
    MUST(copy);
    txf_launch launch = {.inputs = {from}, .output = to, .region = txf_region_of(layout.box)};
    check_product(copy, launch, 0x1p-5F, 1.5F + 0.3F / 1024);
    check_product(copy, launch, -0x1p-9F, 1.25F + 0.7F / 1024);
    check_product(copy, launch, 0x1p-20F, 1 + 0.7F / 16); // below the normal halves
    txf_kernel_destroy(copy);
    txf_field_destroy(to);
    txf_field_destroy(from);
}
