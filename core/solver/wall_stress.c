#include "core/solver/wall_stress.h"

#include "core/kernels/common/host.h"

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

void txf_wall_stress_create(txf_wall_stress *ground, const txf_subdomain *subdomain, txf_registry *registry,
                            txf_error *error) {
    ground->layers = txf_box_intersect(subdomain->block,
                                       txf_box_slab(subdomain->block, 2, 1, layers_of(subdomain->setup)));
    if (!txf_box_cells(ground->layers)) return;
    txf_box column = txf_box_of_size(1, 1, MOST_LAYERS);
    float drags[MOST_LAYERS];
    for (int z = 0; z < MOST_LAYERS; z++) drags[z] = txf_ground_drag(subdomain->setup, z);
    if (txf_registry_add(registry, &ground->drags,
                         (txf_declaration){"drags", .layout = {.box = column, .channels = 1}}, error))
        txf_field_write(ground->drags, column, drags, error);
    txf_field **state = txf_registry_slot(registry, "flow");
    txf_kernel_options kernel = {"ground_drag", .switches = {txf_subdomain_storage_switch(subdomain)},
                                 .parameter_bytes = sizeof(Factor)};
    ground->drag = txf_pass_create(
        registry,
        (txf_pass_options){kernel, {state, txf_registry_slot(registry, "flags"), &ground->drags}, state},
        error);
}

bool txf_wall_stress_apply(const txf_wall_stress *ground, txf_region part, int64_t step, txf_error *error) {
    uint64_t seed = (uint64_t)step + (1ULL << 62); // other than the step's own
    return !ground->drag || step % STRIDE != 0 ||
           txf_pass_run_region(ground->drag, txf_region_within(part, ground->layers), &(Factor){STRIDE}, seed,
                               error);
}
