#include "core/flow/flow.h"

#include <stdlib.h>

#include "core/flow/kinds.h"

double txf_flow_bytes(const txf_site *site) {
    txf_layout state = txf_state_layout(site), kinds = txf_kinds_layout(site);
    return 2 * txf_layout_bytes(site->device, &state) + txf_layout_bytes(site->device, &kinds);
}

static Fluid fluid_of(const txf_setup *setup) {
    return (Fluid){
        .tau = (float)(0.5 + 3 * setup->viscosity),
        .smagorinsky = (float)(18 * M_SQRT2 * setup->smagorinsky * setup->smagorinsky),
        .ax = (float)setup->acceleration[0],
        .ay = (float)setup->acceleration[1],
        .az = (float)setup->acceleration[2],
        .wall_drag = txf_wall_drag(setup),
        .ground_drag = txf_ground_drag(setup, 0),
    };
}

static txf_kernel *create_step(const txf_flow *flow, txf_error *error) {
    const txf_site *site = flow->site;
    bool moments = site->storage == TXF_MOMENTS, tile = moments && txf_device_runs_tiles(site->device);
    bool force = flow->fluid.ax != 0 || flow->fluid.ay != 0 || flow->fluid.az != 0;
    txf_kernel_options options = {
        .name = tile      ? "step_tile"
                : moments ? "step_moments"
                          : "step_populations",
        .switches = {site->setup->bgk ? "BGK" : NULL, force ? "FORCE" : NULL, txf_site_wall_switch(site)},
        .tile = tile,
        .apart = true,
        .inputs = {flow->state, flow->kinds},
        .output = flow->state,
        .parameter_bytes = sizeof(Fluid),
    };
    return txf_kernel_create(site->device, &options, error);
}

static bool create_parts(txf_flow *flow, txf_error *error) {
    const txf_site *site = flow->site;
    if (!txf_site_validate(site, error)) return false;
    txf_layout layout = txf_state_layout(site);
    flow->kinds = txf_kinds_create(site, error);
    if (flow->kinds) flow->state = txf_field_named(txf_field_create(site->device, &layout, error), "flow");
    if (flow->state) flow->spare = txf_field_named(txf_field_create(site->device, &layout, error), "flow");
    if (!flow->spare || !txf_field_fill(flow->state, 0, error) || !txf_field_fill(flow->spare, 0, error))
        return false;
    flow->step = create_step(flow, error);
    if (flow->step && txf_ground_create(&flow->ground, site, flow->state, flow->kinds, error))
        flow->faces = txf_faces_create(site, (txf_field *[]){flow->state, flow->spare}, flow->kinds, error);
    txf_crossing crossing = txf_state_crossing();
    if (flow->faces)
        flow->halo =
            txf_site_halo(site, flow->state, site->storage == TXF_POPULATIONS ? &crossing : NULL, error);
    if (!flow->halo) return false;
    if (site->ranks->overlaps)
        flow->shell = txf_site_shell(site, txf_kernel_grain(flow->step), &flow->interior);
    else
        flow->shell = txf_region_of(txf_site_fluid_extent(site));
    return true;
}

txf_flow *txf_flow_create(const txf_site *site, txf_error *error) {
    txf_flow *flow = txf_allocate(1, sizeof *flow, error);
    if (!flow) return NULL;
    *flow = (txf_flow){.site = site, .fluid = fluid_of(site->setup)};
    if (create_parts(flow, error)) return flow;
    txf_flow_destroy(flow);
    return NULL;
}

void txf_flow_destroy(txf_flow *flow) {
    if (!flow) return;
    txf_halo_destroy(flow->halo);
    txf_faces_destroy(flow->faces);
    txf_ground_destroy(&flow->ground);
    txf_kernel_destroy(flow->step);
    txf_field_destroy(flow->spare);
    txf_field_destroy(flow->state);
    txf_field_destroy(flow->kinds);
    free(flow);
}

static bool compute(txf_flow *flow, txf_region part, txf_error *error) {
    txf_launch launch = {.inputs = {flow->spare, flow->kinds},
                         .output = flow->state,
                         .region = txf_region_within(part, flow->site->block),
                         .parameters = &flow->fluid,
                         .seed = (uint64_t)flow->steps};
    return txf_kernel_run(flow->step, &launch, error) &&
           txf_ground_apply(&flow->ground, flow->state, flow->kinds, part, flow->steps, error) &&
           txf_faces_apply(flow->faces, flow->state, flow->spare, &part, flow->steps, error);
}

// MPI moves nothing in the background. A GPU leaves the host free to drive it; a host that computes must
// pause now and then.
static bool compute_interior(txf_flow *flow, txf_error *error) {
    txf_box interior = flow->interior, own = txf_box_intersect(interior, flow->site->block);
    int slices = txf_box_size(own, 2);
    int pieces =
        txf_device_adapter(flow->site->device)->is_gpu || !flow->shell.count ? 1 : txf_min(slices, 4);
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
    txf_field *earlier = flow->state;
    flow->state = flow->spare;
    flow->spare = earlier;
    bool ok = compute(flow, flow->shell, error) && txf_halo_post(flow->halo, flow->state, error) &&
              compute_interior(flow, error) && txf_halo_wait(flow->halo, flow->state, error);
    flow->steps++;
    return ok;
}

static bool set_slab(txf_flow *flow, txf_box slab, txf_flow_start *start, const void *context,
                     txf_error *error) {
    size_t channels = (size_t)txf_field_layout(flow->state)->channels;
    float *kinds = txf_field_fetch(flow->kinds, slab, error);
    float *values = kinds ? txf_allocate(txf_box_cells(slab) * channels, sizeof *values, error) : NULL;
    if (values) {
        size_t i = 0;
        TXF_EACH_CELL(cell, slab) {
            if (kinds[i] != SOLID)
                txf_state_encode(flow->site->storage, start(context, cell), false, values + i * channels);
            i++;
        }
    }
    bool ok = values && txf_field_write(flow->state, slab, values, error);
    free(values);
    free(kinds);
    return ok;
}

bool txf_flow_set(txf_flow *flow, txf_flow_start *start, const void *context, txf_error *error) {
    txf_box extent = txf_site_fluid_extent(flow->site);
    TXF_EACH_SLAB(slab, extent) {
        if (!set_slab(flow, slab, start, context, error)) return false;
    }
    return txf_flow_restart(flow, flow->steps, error);
}

bool txf_flow_restart(txf_flow *flow, int64_t steps, txf_error *error) {
    flow->steps = steps;
    return txf_site_agree(flow->site, error) && txf_halo_exchange(flow->halo, flow->state, error);
}

bool txf_flow_read(const txf_flow *flow, txf_box box, int channels, float *seen, txf_error *error) {
    size_t stored = (size_t)txf_field_layout(flow->state)->channels;
    Vector acceleration = vector(flow->fluid.ax, flow->fluid.ay, flow->fluid.az);
    float *kinds = txf_field_fetch(flow->kinds, box, error);
    float *values = kinds ? txf_field_fetch(flow->state, box, error) : NULL;
    for (size_t i = 0; values && i < txf_box_cells(box); i++, seen += channels) {
        Moments moments = txf_state_decode(flow->site->storage, values + i * stored);
        Vector velocity = true_velocity(moments, acceleration, kinds[i] == SOLID);
        seen[SEEN_DENSITY] = moments.r;
        seen[SEEN_VELOCITY] = velocity.x;
        seen[SEEN_VELOCITY + 1] = velocity.y;
        seen[SEEN_VELOCITY + 2] = velocity.z;
    }
    free(values);
    free(kinds);
    return error->status == TXF_OK;
}

Observer txf_flow_observer(const txf_flow *flow, double weight) {
    return (Observer){flow->fluid.ax, flow->fluid.ay, flow->fluid.az, (float)weight, 0};
}
