#include "core/solver/flow.h"

#include <stdlib.h>

#include "core/solver/cell_flags.h"

double txf_flow_bytes(const txf_subdomain *sub) {
    txf_layout state = txf_state_layout(sub), flags = txf_flags_layout(sub);
    txf_crossing crossing = txf_state_crossing(sub->storage);
    return 2 * txf_layout_bytes(sub->device, &state) + txf_layout_bytes(sub->device, &flags) +
           txf_halo_bytes(sub->ranks, &sub->domain, &state, &crossing);
}

static Fluid fluid_of(const txf_setup *setup) {
    const double *a = setup->acceleration, cs = setup->smagorinsky;
    Fluid fluid = {.ax = (float)a[0], .ay = (float)a[1], .az = (float)a[2]};
    fluid.tau = (float)(0.5 + 3 * setup->viscosity);
    fluid.smagorinsky = (float)(18 * M_SQRT2 * cs * cs);
    fluid.wall_drag = txf_wall_drag(setup);
    fluid.ground_drag = txf_ground_drag(setup);
    return fluid;
}

static txf_pass *create_stream_collide(txf_flow *flow, txf_error *error) {
    const txf_subdomain *sub = flow->subdomain;
    bool moments = sub->storage == TXF_MOMENTS, tile = moments && txf_device_runs_tiles(sub->device);
    bool force = flow->fluid.ax != 0 || flow->fluid.ay != 0 || flow->fluid.az != 0;
    const char *name = tile ? "step_tile" : moments ? "step_moments" : "step_populations";
    const char *bgk = sub->setup->bgk ? "BGK" : NULL, *wall = txf_subdomain_wall_switch(sub);
    txf_kernel_options kernel = {name,
                                 .switches = {bgk, force ? "FORCE" : NULL, wall},
                                 .tile = tile,
                                 .no_alias = true,
                                 .uneven = wall != NULL,
                                 .parameter_bytes = sizeof(Fluid)};
    txf_pass_options pass = {kernel, {&flow->spare, &flow->flags}, &flow->state};
    return txf_pass_create(flow->registry, pass, error);
}

// Checkpoints include the ghost cells of slip and open boundaries, since those conditions have a history.
static void declare_state(txf_flow *flow, txf_error *error) {
    txf_subdomain all = *flow->subdomain;
    all.block = all.domain.box;
    txf_layout layout = txf_state_layout(flow->subdomain);
    txf_box own = txf_subdomain_fluid_extent(flow->subdomain), whole = txf_subdomain_fluid_extent(&all);
    txf_declaration state = {"flow",          TXF_LATTICE_UNITS,        layout,     .zeroed = true,
                             .in_hash = true, .in_checkpoint = "state", .own = own, .whole = whole};
    txf_registry_add(flow->registry, &flow->state, state, error);
    txf_declaration spare = {"flow", .layout = layout, .zeroed = true};
    txf_registry_add(flow->registry, &flow->spare, spare, error);
}

txf_flow *txf_flow_create(const txf_subdomain *sub, txf_registry *registry, txf_error *error) {
    *registry = (txf_registry){.device = sub->device, .domain = sub->domain.box};
    if (!txf_subdomain_validate(sub, error)) return NULL;
    txf_flow *flow = txf_pool_allocate(&registry->pool, 1, sizeof *flow, error);
    if (!flow) return NULL;
    *flow = (txf_flow){sub, registry, .fluid = fluid_of(sub->setup)};
    txf_flags_create(sub, registry, &flow->flags, error);
    declare_state(flow, error);
    flow->stream_collide = create_stream_collide(flow, error);
    txf_wall_stress_create(&flow->ground, sub, registry, error);
    txf_boundaries_create(&flow->boundaries, sub, registry, &flow->spare, error);
    txf_crossing crossing = txf_state_crossing(sub->storage);
    flow->halo = txf_halo_create(sub->ranks, registry, &sub->domain, &flow->state, &crossing, error);
    if (error->status) return NULL;
    txf_box grain = txf_kernel_granularity(txf_pass_kernel(flow->stream_collide));
    flow->shell = sub->ranks->overlaps ? txf_subdomain_shell(sub, grain, &flow->interior)
                                       : txf_region_of(txf_subdomain_fluid_extent(sub));
    return flow;
}

void *txf_flow_allocate(txf_flow *flow, size_t size, txf_error *error) {
    return error->status ? NULL : txf_pool_allocate(&flow->registry->pool, 1, size, error);
}

uint64_t txf_flow_seed(const txf_flow *flow) {
    return (uint64_t)flow->steps + ((uint64_t)flow->subdomain->setup->level.number << 56);
}

static bool compute_cells(txf_flow *flow, txf_region part, txf_error *error) {
    return txf_pass_run_region(flow->stream_collide, txf_region_within(part, flow->subdomain->block),
                               &flow->fluid, txf_flow_seed(flow), error) &&
           txf_wall_stress_apply(&flow->ground, part, flow->steps, error) &&
           txf_boundaries_apply(&flow->boundaries, &part, flow->steps, error);
}

// Leaves out the cells that a finer level covers.
static bool compute(txf_flow *flow, txf_region part, txf_error *error) {
    txf_box covered = flow->subdomain->setup->level.covered;
    if (!txf_box_cells(covered)) return compute_cells(flow, part, error);
    for (int i = 0; i < part.count; i++)
        if (!compute_cells(flow, txf_region_around(part.boxes[i], covered), error)) return false;
    return true;
}

// Overlaps the halo exchange with the interior. MPI makes no progress in the background: a GPU leaves the
// host free to drive it, but a host that computes must stop to poll.
static bool compute_interior(txf_flow *flow, txf_error *error) {
    txf_box interior = flow->interior, own = txf_box_intersect(interior, flow->subdomain->block);
    int slices = txf_box_size(own, 2);
    bool is_gpu = txf_device_adapter(flow->subdomain->device)->is_gpu;
    int pieces = is_gpu || !flow->shell.count ? 1 : txf_min(slices, 4);
    for (int i = 1, lo = interior.lo[2]; txf_box_cells(own) && i <= pieces; i++) {
        int hi = i < pieces ? own.lo[2] + slices * i / pieces : interior.hi[2];
        if ((pieces > 1 && !txf_halo_poll(flow->halo, error)) ||
            !compute(flow, txf_region_of(txf_box_slab(interior, 2, lo, hi)), error))
            return false;
        lo = hi;
    }
    return true;
}

bool txf_flow_step(txf_flow *flow, txf_error *error) {
    // Ping-pong: a kernel cannot write the cells that its neighbours are still reading.
    txf_swap_fields(&flow->state, &flow->spare);
    bool ok = compute(flow, flow->shell, error) && txf_halo_post(flow->halo, error) &&
              compute_interior(flow, error) && txf_halo_wait(flow->halo, error);
    flow->steps++;
    return ok;
}

static bool set_slab(txf_flow *flow, txf_box slab, txf_flow_start *start, const void *context,
                     txf_error *error) {
    size_t channels = (size_t)txf_field_layout(flow->state)->channels;
    float *flags = txf_field_fetch(flow->flags, slab, error);
    float *values = flags ? txf_allocate(txf_box_cells(slab) * channels, sizeof *values, error) : NULL;
    size_t i = 0;
    TXF_EACH_CELL(cell, slab) {
        if (values && flags[i] != SOLID)
            txf_state_encode(flow->subdomain->storage, start(context, cell), false, values + i * channels);
        i++;
    }
    bool ok = values && txf_field_write(flow->state, slab, values, error);
    free(values);
    free(flags);
    return ok;
}

bool txf_flow_set(txf_flow *flow, txf_flow_start *start, const void *context, txf_error *error) {
    txf_box extent = txf_subdomain_fluid_extent(flow->subdomain);
    TXF_EACH_SLAB(slab, extent) {
        if (!set_slab(flow, slab, start, context, error)) return false;
    }
    return txf_flow_restart(flow, flow->steps, error);
}

bool txf_flow_restart(txf_flow *flow, int64_t steps, txf_error *error) {
    flow->steps = steps;
    return txf_subdomain_agree(flow->subdomain, error) && txf_halo_exchange(flow->halo, error);
}

bool txf_flow_read(const txf_flow *flow, txf_box box, int channels, float *observed, txf_error *error) {
    size_t stored = (size_t)txf_field_layout(flow->state)->channels;
    Vector acceleration = vector(flow->fluid.ax, flow->fluid.ay, flow->fluid.az);
    float *flags = txf_field_fetch(flow->flags, box, error);
    float *values = flags ? txf_field_fetch(flow->state, box, error) : NULL;
    for (size_t i = 0; values && i < txf_box_cells(box); i++, observed += channels) {
        Moments moments = txf_state_decode(flow->subdomain->storage, values + i * stored);
        Vector velocity = true_velocity(moments, acceleration, flags[i] == SOLID);
        observed[OBSERVED_DENSITY] = moments.r;
        observed[OBSERVED_VELOCITY] = velocity.x;
        observed[OBSERVED_VELOCITY + 1] = velocity.y;
        observed[OBSERVED_VELOCITY + 2] = velocity.z;
    }
    free(values);
    free(flags);
    return error->status == TXF_OK;
}

Sampling txf_flow_sampling(const txf_flow *flow, double weight) {
    return (Sampling){flow->fluid.ax, flow->fluid.ay, flow->fluid.az, (float)weight, 0};
}
