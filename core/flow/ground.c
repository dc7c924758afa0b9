#include "core/flow/ground.h"

#include "core/kernels/host.h"

// The drag is so slight that it can act once in several steps.
enum { MOST_LAYERS = 5, STRIDE = 4 };

// A roughness as large as the cell is beyond the log law. The limit then all but stops the fluid.
static double log_law_drag(double roughness, int layer) {
    return roughness > 0 ? fmin(pow(TXF_KARMAN / log1p((layer + 0.5) / roughness), 2), 1) : 0;
}

float txf_wall_drag(const txf_setup *setup) { return (float)log_law_drag(setup->wall_roughness, 0); }

// As few as keep the log law, since the thin boundary layers around buildings take all their stress at the
// ground. What the lowest cell would fall behind by is a few u*, which counts for less over smooth ground,
// where it is fast.
static int layers_of(const txf_setup *setup) {
    if (setup->faces[2][0].kind != TXF_WALL || setup->ground_roughness == 0) return 0;
    double wanted = ceil(15 / log1p(0.5 / setup->ground_roughness));
    return (int)fmin(fmin(wanted, MOST_LAYERS), txf_divide_up(setup->cells[2], 2));
}

// The shares fall in a straight line to nothing, and add up to 1.
float txf_ground_drag(const txf_setup *setup, int layer) {
    int n = layers_of(setup);
    if (!n) return layer ? 0 : txf_wall_drag(setup);
    return (float)(2.0 * txf_max(n - layer, 0) / (n * (n + 1)) *
                   log_law_drag(setup->ground_roughness, layer));
}

bool txf_ground_create(txf_ground *ground, const txf_site *site, const txf_field *state,
                       const txf_field *kinds, txf_error *error) {
    ground->layers = txf_box_intersect(site->block, txf_box_slab(site->block, 2, 1, layers_of(site->setup)));
    if (!txf_box_cells(ground->layers)) return true;
    txf_box column = txf_box_of_size(1, 1, MOST_LAYERS);
    float drags[MOST_LAYERS];
    for (int z = 0; z < MOST_LAYERS; z++) drags[z] = txf_ground_drag(site->setup, z);
    ground->drags = txf_field_named(
        txf_field_create(site->device, &(txf_layout){.box = column, .channels = 1}, error), "drags");
    txf_kernel_options options = {.name = "drag",
                                  .switches = {txf_site_storage_switch(site)},
                                  .inputs = {state, kinds, ground->drags},
                                  .output = state,
                                  .parameter_bytes = sizeof(Gain)};
    if (ground->drags && txf_field_write(ground->drags, column, drags, error))
        ground->drag = txf_kernel_create(site->device, &options, error);
    return ground->drag != NULL;
}

void txf_ground_destroy(txf_ground *ground) {
    txf_kernel_destroy(ground->drag);
    txf_field_destroy(ground->drags);
}

bool txf_ground_apply(txf_ground *ground, txf_field *state, txf_field *kinds, txf_region part, int64_t step,
                      txf_error *error) {
    txf_launch launch = {.inputs = {state, kinds, ground->drags},
                         .output = state,
                         .region = txf_region_within(part, ground->layers),
                         .parameters = &(Gain){STRIDE},
                         .seed = (uint64_t)step + (1ULL << 62)}; // apart from the step's own
    return !ground->drag || step % STRIDE != 0 || txf_kernel_run(ground->drag, &launch, error);
}
