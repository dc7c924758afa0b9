#include "core/solver/plume.h"

#include <stdlib.h>

#include "core/solver/emitter.h"
#include "core/solver/source_term.h"
#include "core/solver/wall_heat.h"

enum { FACES = 6 }; // of the subdomain

// The cells along one open boundary, with the tracer that has left the domain from each.
typedef struct outlet {
    txf_field *left;
    txf_pass *flux;
    float normal[3];
    bool is_open;
} outlet;

struct txf_plume {
    txf_flow *flow;
    int scalar;
    bool is_heat;
    txf_field **transport;
    txf_field *concentration, *spare;
    txf_pass *advect, *wall_heat;
    txf_source_term sources;
    txf_halo *halo;
    outlet outlets[FACES]; // by axis, and then side
    ScalarStep step;       // the latest
    float span;            // flow steps, in that
    int64_t time;          // in flow steps
    bool begun;            // until something is released there is nothing to compute
    double released, left; // the first is counted on rank 0, and the second on each subdomain
};

// The flux limiter looks two cells upwind, so there are two layers of ghost cells.
static txf_layout concentration_layout(const txf_subdomain *sub) { return txf_subdomain_layout(sub, 2, 1); }

double txf_plumes_bytes(const txf_subdomain *sub) {
    txf_layout c = concentration_layout(sub);
    double each = 2 * txf_layout_bytes(sub->device, &c) + txf_halo_bytes(sub->ranks, &sub->domain, &c, NULL);
    return txf_setup_scalars(sub->setup) * each + txf_source_term_bytes(sub);
}

const char *txf_scalar_name(txf_flow *flow, int scalar, const char *name, txf_error *error) {
    const char *own =
        scalar ? txf_pool_print(&flow->registry->pool, error, "scalar%d_%s", scalar, name) : NULL;
    return own ? own : name;
}

txf_field **txf_scalar_slot(txf_flow *flow, int scalar, const char *name, txf_error *error) {
    return txf_registry_slot(flow->registry, txf_scalar_name(flow, scalar, name, error));
}

bool txf_plume_prepare_outlet(txf_plume *plume, int axis, int side, txf_error *error) {
    const txf_subdomain *sub = plume->flow->subdomain;
    outlet *out = &plume->outlets[2 * axis + side];
    if (out->flux || plume->is_heat || !txf_subdomain_boundary(sub, axis, side)) return true;
    out->normal[axis] = side ? 1 : -1;
    int layer = side ? sub->block.hi[axis] - 1 : sub->block.lo[axis];
    txf_registry *registry = plume->flow->registry;
    txf_layout layout = {.box = txf_box_slab(sub->block, axis, layer, layer + 1), .channels = 1};
    txf_declaration field = {"outflow", .layout = layout, .zeroed = true};
    if (!out->left) txf_registry_add(registry, &out->left, field, error);
    txf_kernel_options kernel = {"outflow_flux", .parameter_bytes = sizeof(OutflowFlux)};
    txf_pass_options pass = {kernel, {&plume->concentration, plume->transport, &out->left}, &out->left};
    out->flux = txf_pass_create(registry, pass, error);
    return out->flux != NULL;
}

bool txf_plume_open(txf_plume *plume, int axis, int side, txf_error *error) {
    if (plume->is_heat || !txf_subdomain_is_open(plume->flow->subdomain, axis, side)) return true;
    return plume->outlets[2 * axis + side].is_open = txf_plume_prepare_outlet(plume, axis, side, error);
}

static void create_passes(txf_plume *plume, txf_error *error) {
    txf_flow *flow = plume->flow;
    txf_registry *registry = flow->registry;
    txf_field **c = &plume->concentration;
    txf_kernel_options advect = {"advect", .switches = {plume->is_heat ? "SIGNED" : NULL}, .sparse = true,
                                 .parameter_bytes = sizeof(ScalarStep)};
    plume->advect =
        txf_pass_create(registry, (txf_pass_options){advect, {&plume->spare, plume->transport}, c}, error);
    txf_source_term_create(&plume->sources, flow, c, error);
    txf_source_term_join_networks(&plume->sources, flow, plume->scalar, error);
    if (plume->is_heat) plume->wall_heat = txf_wall_heat_create(flow, c, &plume->spare, error);
}

// Diffusion gives a plume ever thinner tails, which would defeat the early exit for empty cells. They are cut
// off where a million cells hold a millionth of the weakest source's release in a step. A puff counts as if
// spread over a long run. Under 1e-30, denormals would lose digits and slow a CPU a hundredfold.
static float cutoff_concentration(const txf_setup *setup, int scalar) {
    double cutoff = setup->emitter_count || txf_setup_is_heat(setup, scalar)
                        ? 1e-6 * setup->scalars[scalar].threshold
                        : 0;
    for (const txf_emitter *e = setup->emitters; e < setup->emitters + setup->emitter_count; e++)
        if (e->gas == scalar && e->rate + e->puff > 0)
            cutoff = fmin(cutoff, 1e-12 * (e->rate + 1e-4 * e->puff));
    return (float)fmax(cutoff, 1e-30);
}

txf_plume *txf_plume_create(txf_flow *flow, int scalar, txf_field **transport, txf_error *error) {
    txf_plume *plume = txf_flow_allocate(flow, sizeof *plume, error);
    if (!plume) return NULL;
    const txf_subdomain *sub = flow->subdomain;
    txf_registry *registry = flow->registry;
    *plume = (txf_plume){flow,
                         scalar,
                         txf_setup_is_heat(sub->setup, scalar),
                         transport,
                         .step.cutoff = cutoff_concentration(sub->setup, scalar),
                         .time = flow->steps};
    txf_layout layout = concentration_layout(sub);
    const char *name = txf_scalar_name(flow, scalar, "concentration", error);
    txf_declaration field = {
        name, plume->is_heat ? "K" : "kg/m3", layout, .zeroed = true, .in_hash = true, .in_checkpoint = name};
    txf_registry_add(registry, &plume->concentration, field, error);
    txf_registry_add(registry, &plume->spare, (txf_declaration){name, .layout = layout, .zeroed = true},
                     error);
    create_passes(plume, error);
    plume->begun = plume->wall_heat;
    plume->halo = txf_halo_create(sub->ranks, registry, &sub->domain, &plume->concentration, NULL, error);
    for (int i = 0; i < FACES && !error->status; i++) txf_plume_open(plume, i / 2, i % 2, error);
    return plume;
}

// ---- A step

static bool advect(txf_plume *plume, txf_error *error) {
    ScalarStep *step = &plume->step;
    step->diffusivity =
        plume->span * (float)plume->flow->subdomain->setup->scalars[plume->scalar].diffusivity;
    for (const outlet *out = plume->outlets; out < plume->outlets + FACES; out++)
        if (out->is_open)
            txf_pass_run(out->flux, txf_field_layout(out->left)->box,
                         &(OutflowFlux){step->diffusivity, out->normal[0], out->normal[1], out->normal[2]},
                         error);
    txf_swap_fields(&plume->concentration, &plume->spare);
    return txf_pass_run(plume->advect, plume->flow->subdomain->block, step, error) &&
           txf_wall_heat_apply(plume->wall_heat, plume->flow->subdomain, plume->span, error);
}

// Adds what an emitter releases between two times.
static bool emit(txf_plume *plume, int index, double from, double to, txf_error *error) {
    const txf_subdomain *sub = plume->flow->subdomain;
    const txf_emitter *emitter = &sub->setup->emitters[index];
    double yield = plume->is_heat                  ? txf_emitter_heat(emitter, from, to)
                   : emitter->gas == plume->scalar ? txf_emitter_yield(emitter, from, to)
                                                   : 0;
    if (yield == 0) return true;
    plume->begun = true;
    if (sub->ranks->rank == 0) plume->released += yield * emitter->share;
    return txf_source_term_add(&plume->sources, index, yield, error);
}

bool txf_plume_step(txf_plume *plume, txf_error *error) {
    const txf_subdomain *sub = plume->flow->subdomain;
    double from = (double)plume->time, to = (double)plume->flow->steps;
    plume->span = plume->begun ? (float)(to - from) : 0;
    if (from == to) return true;
    plume->time = plume->flow->steps;
    if (plume->begun && !advect(plume, error)) return false;
    for (int i = 0; i < sub->setup->emitter_count; i++)
        if (!emit(plume, i, from, to, error)) return false;
    return !plume->begun || txf_halo_exchange(plume->halo, error);
}

// ---- The mass budget

// Adds a box of a field's cells to a sum.
static bool add_up(txf_field *field, txf_box box, double *sum, txf_error *error) {
    TXF_EACH_SLAB(slab, box) {
        float *values = txf_field_fetch(field, slab, error);
        if (!values) return false;
        for (size_t i = 0, cells = txf_box_cells(slab); i < cells; i++) *sum += (double)values[i];
        free(values);
    }
    return true;
}

bool txf_plume_flush(txf_plume *plume, txf_error *error) {
    for (outlet *out = plume->outlets; plume->begun && out < plume->outlets + FACES; out++)
        if (out->is_open && !(add_up(out->left, txf_field_layout(out->left)->box, &plume->left, error) &&
                              txf_field_fill(out->left, 0, error)))
            return false;
    return true;
}

bool txf_plume_budget(txf_plume *plume, txf_budget *budget, txf_error *error) {
    const txf_subdomain *sub = plume->flow->subdomain;
    txf_plume_history history;
    if (!txf_plume_history_of(plume, &history, error)) return false;
    *budget = (txf_budget){.released = history.released, .left = history.left};
    txf_region cells = txf_region_around(txf_box_intersect(sub->block, txf_setup_box(sub->setup)),
                                         sub->setup->level.covered);
    for (int i = 0; i < cells.count; i++)
        add_up(plume->concentration, cells.boxes[i], &budget->in_domain, error);
    return sub->ranks->reduce(sub->ranks, TXF_SUM, &budget->in_domain, 1, error);
}

int64_t txf_plume_time(const txf_plume *plume) { return plume->time; }

txf_field *txf_plume_concentration(const txf_plume *plume) { return plume ? plume->concentration : NULL; }

txf_plume_fields txf_plume_fields_of(txf_plume *plume) {
    return (txf_plume_fields){&plume->concentration, &plume->spare, plume->transport, &plume->step,
                              &plume->span,          plume->halo,   plume->scalar};
}

bool txf_plume_has_begun(const txf_plume *plume) { return plume->begun; }

bool txf_plume_history_of(txf_plume *plume, txf_plume_history *history, txf_error *error) {
    const txf_communicator *ranks = plume->flow->subdomain->ranks;
    if (!txf_plume_flush(plume, error)) return false;
    double sums[] = {plume->released, plume->left};
    if (!ranks->reduce(ranks, TXF_SUM, sums, 2, error)) return false;
    *history = (txf_plume_history){plume->time, plume->begun, sums[0], sums[1]};
    return true;
}

bool txf_plume_restart(txf_plume *plume, const txf_plume_history *history, txf_error *error) {
    const txf_subdomain *sub = plume->flow->subdomain;
    plume->time = history->time;
    plume->begun = history->begun;
    plume->released = sub->ranks->rank == 0 ? history->released : 0;
    plume->left = sub->ranks->rank == 0 ? history->left : 0;
    return txf_subdomain_agree(sub, error) && txf_halo_exchange(plume->halo, error);
}
