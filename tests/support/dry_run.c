#include "tests/support/dry_run.h"

#include <string.h>

#include "core/cpu/cpu.h"
#include "core/view/glimpse.h"
#include "tests/support/support.h"

static const dry_run *current;
static char met[96][sizeof((txf_kernel *)0)->variant];
static int met_count;

static bool was_met(const char *variant) {
    for (int i = 0; i < met_count; i++)
        if (strcmp(met[i], variant) == 0) return true;
    return false;
}

static bool kernel_create(txf_kernel *kernel, txf_error *error) {
    if (was_met(kernel->variant)) return true;
    assert_true(met_count < TXF_COUNT(met));
    memcpy(met[met_count++], kernel->variant, sizeof kernel->variant);
    current->inspect(kernel);
    return true;
}

static bool on_device(txf_device *device, txf_error *error) { return true; }
static bool field_create(txf_field *field, txf_error *error) { return true; }
static bool field_fill(txf_field *field, float value, txf_error *error) { return true; }
static bool plane_write(txf_field *field, int plane, txf_box box, const void *data, txf_error *error) {
    return true;
}
static bool kernel_run(txf_kernel *kernel, const txf_launch *launch, txf_error *error) { return true; }

// Each bit of `features` turns one on.
static void create_solver(int features) {
    bool tiles = features & 1, moments = features & 2, bgk = features & 4, force = features & 8,
         plume = features & 16, law = features & 32;
    if (bgk && moments) return;
    const txf_backend backend = {.name = "dry",
                                 .stores_halves = true,
                                 .tile = {tiles ? 32 : 0, 8, 8},
                                 .open = on_device,
                                 .finish = on_device,
                                 .pack = current->pack,
                                 .field_create = field_create,
                                 .field_fill = field_fill,
                                 .plane_write = plane_write,
                                 .kernel_create = kernel_create,
                                 .kernel_run = kernel_run};
    const txf_setup setup = {
        .cells = {37, 23, 30},
        .faces = {{{TXF_INFLOW, {0}}, {TXF_OUTFLOW, {0}}}, [2] = {{TXF_WALL, {0}}, {TXF_SLIP, {0}}}},
        .bgk = bgk,
        .acceleration = {force},
        .profile = (double[30]){0},
        .ramp_steps = 1,
        .plume_stride = plume,
        .mean_stride = 1,
        .records = {true, true, true, true},
        .force_stride = 1,
        .wall_roughness = law,
        .ground_roughness = law,
        .probe_count = 1,
        .probes = &(txf_stencil){.weight = {1}},
        .probe_stride = 1};
    txf_device *device = txf_device_open(&(txf_adapter){.backend = &backend}, &problem);
    txf_site site = txf_site_make(&setup, &txf_single_rank, device, moments ? TXF_MOMENTS : TXF_POPULATIONS);
    site.precision = current->precision;
    txf_solver *solver = txf_solver_create(&site, &problem);
    MUST(solver);
    txf_glimpse glimpse = {.solver = solver, .grid = {.stride = 2}};
    MUST(txf_glimpse_prepare(&glimpse, &problem));
    txf_glimpse_free(&glimpse);
    const txf_field *state = solver->flow->state;
    txf_kernel_destroy(txf_kernel_create(
        device,
        &(txf_kernel_options){
            .name = "copy", .inputs = {state}, .output = state, .parameter_bytes = sizeof(Gain)},
        &problem));
    txf_kernel_destroy(txf_kernel_create(device,
                                         &(txf_kernel_options){.name = "stir",
                                                               .switches = {txf_site_storage_switch(&site)},
                                                               .inputs = {state, solver->flow->kinds},
                                                               .output = state,
                                                               .parameter_bytes = sizeof(Gain)},
                                         &problem));
    txf_field *stage = txf_field_create(
        device, &(txf_layout){.box = txf_box_of_size(40, STAGE_ROWS, 9), .channels = 1}, &problem);
    txf_kernel_destroy(txf_kernel_create(device,
                                         &(txf_kernel_options){.name = "pack",
                                                               .roams = true,
                                                               .inputs = {state},
                                                               .output = stage,
                                                               .parameter_bytes = sizeof(Message)},
                                         &problem));
    txf_kernel_destroy(txf_kernel_create(
        device,
        &(txf_kernel_options){
            .name = "unpack", .inputs = {stage}, .output = state, .parameter_bytes = sizeof(Message)},
        &problem));
    txf_field_destroy(stage);
    txf_solver_destroy(solver);
    txf_device_close(device);
}

void inspect_every_kernel(const dry_run *run) {
    current = run;
    met_count = 0;
    for (int features = 0; features < 64; features++) create_solver(features);
    for (const txf_cpu_variant *variant = txf_cpu_variants; variant->name; variant++)
        if (!was_met(variant->name)) fail_msg("the kernel %s was never compiled", variant->name);
    assert_true(was_met("step_tile") && was_met("step_tile+FORCE+WALL_LAW"));
}
