#include "core/solver/wall_stress.h"

#include "core/kernels/common/host.h"

// The drag is so small that it is applied only every STRIDE steps.
enum { MAX_LAYERS = 5, STRIDE = 4 };

// The log law's drag coefficient. A roughness as large as the cell is beyond that law, and hits the cap.
static double log_law_drag(double roughness, int layer) {
    return roughness > 0 ? fmin(pow(TXF_KARMAN / log1p((layer + 0.5) / roughness), 2), 1) : 0;
}

float txf_wall_drag(const txf_setup *setup) { return (float)log_law_drag(setup->wall_roughness, 0); }

// The fewest layers that keep the log law, since the thin boundary layers around buildings take all their
// stress at the ground. The lowest cell's velocity deficit is a few u*, which matters less over smooth
// ground, where that cell is fast.
static int layers_of(const txf_setup *setup) {
    if (setup->boundaries[2][0].kind != TXF_WALL || setup->ground_roughness == 0) return 0;
    double wanted = ceil(15 / log1p(0.5 / setup->ground_roughness));
    return (int)fmin(fmin(wanted, MAX_LAYERS), txf_divide_up(setup->cells[2], 2));
}

// Weights of the ground stress by layer: linear in z, summing to 1.
float txf_ground_drag(const txf_setup *setup, int layer) {
    int n = layers_of(setup);
    if (!n) return layer ? 0 : txf_wall_drag(setup);
    double weight = 2.0 * txf_max(n - layer, 0) / (n * (n + 1));
    return (float)(weight * log_law_drag(setup->ground_roughness, layer));
}

void txf_wall_stress_create(txf_wall_stress *ground, const txf_subdomain *sub, txf_registry *registry,
                            txf_error *error) {
    ground->layers = txf_box_intersect(sub->block, txf_box_slab(sub->block, 2, 1, layers_of(sub->setup)));
    if (!txf_box_cells(ground->layers)) return;
    txf_box column = txf_box_of_size(1, 1, MAX_LAYERS);
    float drags[MAX_LAYERS];
    for (int z = 0; z < MAX_LAYERS; z++) drags[z] = txf_ground_drag(sub->setup, z);
    if (txf_registry_add(registry, &ground->drags,
                         (txf_declaration){"drags", .layout = {.box = column, .channels = 1}}, error))
        txf_field_write(ground->drags, column, drags, error);
    txf_field **state = txf_registry_slot(registry, "flow");
    txf_kernel_options kernel = {"ground_drag", .switches = {txf_subdomain_storage_switch(sub)},
                                 .parameter_bytes = sizeof(Factor)};
    txf_pass_options pass = {kernel, {state, txf_registry_slot(registry, "flags"), &ground->drags}, state};
    ground->drag = txf_pass_create(registry, pass, error);
}

bool txf_wall_stress_apply(const txf_wall_stress *ground, txf_region part, int64_t step, txf_error *error) {
    uint64_t seed = (uint64_t)step + (1ULL << 62); // distinct from the step's own dither seed
    if (!ground->drag || step % STRIDE != 0) return true;
    txf_region layers = txf_region_within(part, ground->layers);
    return txf_pass_run_region(ground->drag, layers, &(Factor){STRIDE}, seed, error);
}
