// A step of the flow, or two: the order of its kernels and its halo exchanges.
#include "core/solver/flow.h"

static bool stream_and_collide(txf_flow *flow, const txf_sweep *sweep, txf_region part, txf_error *error) {
    return txf_pass_run_region(sweep->pass, txf_region_within(part, flow->subdomain->block), &flow->fluid,
                               txf_flow_seed(flow), error);
}

static bool compute_cells(txf_flow *flow, const txf_sweep *sweep, txf_region part, txf_error *error) {
    return stream_and_collide(flow, sweep, part, error) &&
           txf_wall_stress_apply(&flow->ground, part, flow->steps, error) &&
           txf_forcing_apply(&flow->forcing, part, flow->steps, error) &&
           txf_boundaries_apply(&flow->boundaries, &part, flow->steps, error);
}

// Leaves out the cells that a finer level covers.
static bool compute(txf_flow *flow, const txf_sweep *sweep, txf_region part, txf_error *error) {
    const txf_setup *setup = flow->subdomain->setup;
    txf_box covered = setup->level.covered;
    if (!txf_box_cells(covered) || flow->steps < setup->stand_in_steps)
        return compute_cells(flow, sweep, part, error);
    for (int i = 0; i < part.count; i++)
        if (!compute_cells(flow, sweep, txf_region_around(part.boxes[i], covered), error)) return false;
    return true;
}

// Overlaps the halo exchange with some of the interior. MPI makes no progress in the background: a GPU leaves
// the host free to drive it, but a host that computes must stop to poll.
static bool exchange_during(txf_flow *flow, const txf_sweep *sweep, txf_box interior, txf_error *error) {
    txf_box own = txf_box_intersect(interior, flow->subdomain->block);
    int slices = txf_box_size(own, 2);
    bool is_gpu = txf_device_adapter(flow->subdomain->device)->is_gpu;
    int pieces = is_gpu || !sweep->shell.count ? 1 : txf_min(slices, 4);
    if (!txf_halo_post(flow->halo, error)) return false;
    for (int i = 1, lo = interior.lo[2]; txf_box_cells(own) && i <= pieces; i++) {
        int hi = i < pieces ? own.lo[2] + slices * i / pieces : interior.hi[2];
        if ((pieces > 1 && !txf_halo_poll(flow->halo, error)) ||
            !compute(flow, sweep, txf_region_of(txf_box_slab(interior, 2, lo, hi)), error))
            return false;
        lo = hi;
    }
    return txf_halo_wait(flow->halo, error);
}

// Ping-pong: a kernel cannot write the cells that its neighbours are still reading.
static void swap_states(txf_flow *flow) {
    txf_swap_fields(&flow->state, &flow->spare);
    flow->earlier = flow->spare;
}

// The coupling of nested levels changes cells after such a step, and has the halo exchanged only then.
static bool precedes_coupling(const txf_flow *flow) {
    return flow->subdomain->setup->level.number > 0 || (flow->coarser && flow->steps % 2 == 1);
}

bool txf_flow_step(txf_flow *flow, txf_error *error) {
    if (txf_flow_is_idle(flow)) {
        flow->steps++;
        return true;
    }
    swap_states(flow);
    const txf_sweep *sweep = &flow->once;
    bool ok = precedes_coupling(flow)
                  ? compute(flow, sweep, txf_region_of(txf_subdomain_fluid_extent(flow->subdomain)), error)
                  : compute(flow, sweep, sweep->shell, error) &&
                        exchange_during(flow, sweep, sweep->interior, error);
    flow->steps++;
    return ok;
}

// The y that divides the interior in two, between tiles.
static int middle_of(const txf_sweep *sweep) {
    int rows = txf_max(txf_box_size(txf_kernel_granularity(txf_pass_kernel(sweep->pass)), 1), 1);
    return sweep->interior.lo[1] + txf_box_size(sweep->interior, 1) / 2 / rows * rows;
}

// The two-step kernel needs the ghost cells of the time between its steps. So the cells that they come from
// take the first step on their own, and are overwritten later. Each exchange overlaps part of the interior.
bool txf_flow_step_twice(txf_flow *flow, txf_error *error) {
    const txf_subdomain *sub = flow->subdomain;
    const txf_sweep *sweep = &flow->twice;
    if (!sweep->pass || txf_flow_is_idle(flow) || precedes_coupling(flow) ||
        txf_wall_stress_is_due(&flow->ground, flow->steps) ||
        txf_boundaries_are_ramping(&flow->boundaries, flow->steps)) {
        bool ok = txf_flow_step(flow, error);
        return ok && txf_flow_step(flow, error);
    }

    swap_states(flow);
    txf_region all = txf_region_of(txf_subdomain_fluid_extent(sub));
    if (!stream_and_collide(flow, &flow->once, txf_subdomain_surface(sub), error) ||
        !txf_boundaries_apply(&flow->boundaries, &all, flow->steps++, error))
        return false;

    flow->earlier = flow->state;
    txf_box inner = sweep->interior;
    bool exchanges_twice = !precedes_coupling(flow);
    int middle = exchanges_twice ? middle_of(sweep) : inner.hi[1];
    bool ok = exchange_during(flow, sweep, txf_box_slab(inner, 1, inner.lo[1], middle), error) &&
              compute(flow, sweep, sweep->shell, error) &&
              (!exchanges_twice ||
               exchange_during(flow, sweep, txf_box_slab(inner, 1, middle, inner.hi[1]), error));
    flow->steps++;
    return ok;
}
