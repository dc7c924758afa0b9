#include "core/flow/plume.h"

#include <stdlib.h>

#include "core/flow/emitter.h"

// The eddy viscosity over the eddy diffusivity: the usual value for a passive gas in the atmosphere.
static const double TURBULENT_SCHMIDT = 0.7;

// The cells along one open face, with what has left the domain from each.
typedef struct outlet {
    txf_field *left;
    txf_kernel *tally;
    float normal[3];
    bool is_open;
} outlet;

struct txf_plume {
    const txf_flow *flow;
    txf_field *concentration, *spare, *carrier, *ground;
    txf_kernel *derive, *step, *release;
    txf_halo *concentration_halo, *carrier_halo;
    outlet outlets[6];     // by axis, and then side
    float least;           // concentration
    int64_t time;          // in flow steps
    bool begun;            // until something is released there is nothing to compute
    double released, left; // the first is counted on rank 0, and the second on each block
};

// The limiter looks two cells upwind.
static txf_layout concentration_layout(const txf_site *site) { return txf_site_layout(site, 2, 1); }

static txf_layout carrier_layout(const txf_site *site) {
    txf_layout layout = txf_site_layout(site, 1, 4);
    layout.interleaved = true;
    return layout;
}

static txf_layout ground_layout(const txf_site *site) {
    return (txf_layout){.box = txf_box_plan(site->block), .channels = 1};
}

double txf_plume_bytes(const txf_site *site) {
    txf_layout concentration = concentration_layout(site), carrier = carrier_layout(site),
               ground = ground_layout(site);
    return 2 * txf_layout_bytes(site->device, &concentration) + txf_layout_bytes(site->device, &carrier) +
           txf_layout_bytes(site->device, &ground);
}

bool txf_plume_prepare_outlet(txf_plume *plume, int axis, int side, txf_error *error) {
    const txf_site *site = plume->flow->site;
    outlet *out = &plume->outlets[2 * axis + side];
    if (out->tally || !txf_site_face(site, axis, side)) return true;
    out->normal[axis] = side ? 1 : -1;
    int layer = side ? site->block.hi[axis] - 1 : site->block.lo[axis];
    if (!out->left)
        out->left = txf_field_create_zeros(
            site->device,
            (txf_layout){.box = txf_box_slab(site->block, axis, layer, layer + 1), .channels = 1}, error);
    txf_kernel_options tally = {.name = "tally",
                                .inputs = {plume->concentration, plume->carrier, out->left},
                                .output = out->left,
                                .parameter_bytes = sizeof(Tally)};
    if (out->left) out->tally = txf_kernel_create(site->device, &tally, error);
    return out->tally != NULL;
}

bool txf_plume_open(txf_plume *plume, int axis, int side, txf_error *error) {
    const txf_face *face = txf_site_face(plume->flow->site, axis, side);
    if (!face || (face->kind != TXF_INFLOW && face->kind != TXF_OUTFLOW)) return true;
    return plume->outlets[2 * axis + side].is_open = txf_plume_prepare_outlet(plume, axis, side, error);
}

static bool create_ground(txf_plume *plume, txf_error *error) {
    const txf_site *site = plume->flow->site;
    txf_layout layout = ground_layout(site);
    plume->ground = txf_field_named(txf_field_create_zeros(site->device, layout, error), "ground");
    if (!plume->ground || !site->setup->ground) return plume->ground != NULL;
    float *heights = txf_allocate(txf_box_cells(layout.box), sizeof *heights, error), *next = heights;
    if (!heights) return false;
    TXF_EACH_CELL(column, layout.box) {
        *next++ = (float)site->setup->ground[txf_box_index(site->domain.box, column)];
    }
    bool ok = txf_field_write(plume->ground, layout.box, heights, error);
    free(heights);
    return ok;
}

static bool create_parts(txf_plume *plume, txf_error *error) {
    const txf_flow *flow = plume->flow;
    const txf_site *site = flow->site;
    txf_field *c = plume->concentration = txf_field_named(
        txf_field_create_zeros(site->device, concentration_layout(site), error), "concentration");
    if (c)
        plume->spare = txf_field_named(
            txf_field_create_zeros(site->device, concentration_layout(site), error), "concentration");
    if (plume->spare)
        plume->carrier =
            txf_field_named(txf_field_create_zeros(site->device, carrier_layout(site), error), "carrier");
    if (!plume->carrier || !create_ground(plume, error)) return false;

    txf_kernel_options derive = {.name = "carrier",
                                 .switches = {txf_site_storage_switch(site)},
                                 .apart = true,
                                 .inputs = {flow->state, flow->kinds, c},
                                 .output = plume->carrier,
                                 .parameter_bytes = sizeof(Carrier)};
    txf_kernel_options step = {.name = "plume",
                               .compact = true,
                               .apart = true,
                               .inputs = {c, plume->carrier},
                               .output = c,
                               .parameter_bytes = sizeof(Stride)};
    txf_kernel_options release = {.name = "release",
                                  .inputs = {c, flow->kinds, plume->ground},
                                  .output = c,
                                  .parameter_bytes = sizeof(Release)};
    plume->derive = txf_kernel_create(site->device, &derive, error);
    if (plume->derive) plume->step = txf_kernel_create(site->device, &step, error);
    if (plume->step) plume->release = txf_kernel_create(site->device, &release, error);
    if (plume->release) plume->concentration_halo = txf_site_halo(site, c, NULL, error);
    if (plume->concentration_halo) plume->carrier_halo = txf_site_halo(site, plume->carrier, NULL, error);
    for (int face = 0; face < 6 && !error->status; face++) txf_plume_open(plume, face / 2, face % 2, error);
    return error->status == TXF_OK;
}

// Diffusion gives a plume ever thinner tails, which would soon make every cell worth computing. They are cut
// where a million cells hold a millionth of what the weakest source gives in a step. A puff counts as if it
// were spread over a long run. Under 1e-30, floats would lose their digits and slow a CPU a hundredfold.
static float least_concentration(const txf_setup *setup) {
    double least = setup->emitter_count ? 1e-6 * setup->threshold : 0;
    for (const txf_emitter *e = setup->emitters; e < setup->emitters + setup->emitter_count; e++)
        if (e->rate + e->puff > 0) least = fmin(least, 1e-12 * (e->rate + 1e-4 * e->puff));
    return (float)fmax(least, 1e-30);
}

txf_plume *txf_plume_create(const txf_flow *flow, txf_error *error) {
    txf_plume *plume = txf_allocate(1, sizeof *plume, error);
    if (!plume) return NULL;
    *plume = (txf_plume){.flow = flow, .least = least_concentration(flow->site->setup), .time = flow->steps};
    if (create_parts(plume, error)) return plume;
    txf_plume_destroy(plume);
    return NULL;
}

void txf_plume_destroy(txf_plume *plume) {
    if (!plume) return;
    for (int i = 0; i < TXF_COUNT(plume->outlets); i++) {
        txf_kernel_destroy(plume->outlets[i].tally);
        txf_field_destroy(plume->outlets[i].left);
    }
    txf_halo_destroy(plume->carrier_halo);
    txf_halo_destroy(plume->concentration_halo);
    txf_kernel_destroy(plume->release);
    txf_kernel_destroy(plume->step);
    txf_kernel_destroy(plume->derive);
    txf_field_destroy(plume->ground);
    txf_field_destroy(plume->carrier);
    txf_field_destroy(plume->spare);
    txf_field_destroy(plume->concentration);
    free(plume);
}

// ---- A step

static bool derive_carrier(txf_plume *plume, txf_error *error) {
    const txf_flow *flow = plume->flow;
    const Fluid *fluid = &flow->fluid;
    Carrier carrier = {fluid->tau,
                       fluid->smagorinsky,
                       fluid->ax,
                       fluid->ay,
                       fluid->az,
                       (float)flow->site->setup->diffusivity,
                       (float)(1 / TURBULENT_SCHMIDT)};
    txf_launch launch = {.inputs = {flow->state, flow->kinds, plume->concentration},
                         .output = plume->carrier,
                         .region = txf_region_of(txf_layout_extent(txf_field_layout(plume->carrier))),
                         .parameters = &carrier};
    return txf_kernel_run(plume->derive, &launch, error) &&
           txf_halo_exchange(plume->carrier_halo, plume->carrier, error);
}

static bool transport(txf_plume *plume, float steps, txf_error *error) {
    txf_field *before = plume->concentration;
    for (int i = 0; i < TXF_COUNT(plume->outlets); i++) {
        const outlet *out = &plume->outlets[i];
        if (!out->is_open) continue;
        txf_launch tally = {.inputs = {before, plume->carrier, out->left},
                            .output = out->left,
                            .region = txf_region_of(txf_field_layout(out->left)->box),
                            .parameters = &(Tally){steps, out->normal[0], out->normal[1], out->normal[2]}};
        if (!txf_kernel_run(out->tally, &tally, error)) return false;
    }
    plume->concentration = plume->spare;
    plume->spare = before;
    txf_launch step = {.inputs = {before, plume->carrier},
                       .output = plume->concentration,
                       .region = txf_region_of(plume->flow->site->block),
                       .parameters = &(Stride){steps, plume->least}};
    return txf_kernel_run(plume->step, &step, error);
}

// What the emitter gives between two times.
static bool emit(txf_plume *plume, const txf_emitter *emitter, double from, double to, txf_error *error) {
    const txf_site *site = plume->flow->site;
    double yield = txf_emitter_yield(emitter, from, to);
    if (yield <= 0) return true;
    plume->begun = true;
    if (site->ranks->rank == 0) plume->released += yield * emitter->share;
    Release release = txf_emitter_release(emitter, yield);
    txf_launch launch = {.inputs = {plume->concentration, plume->flow->kinds, plume->ground},
                         .output = plume->concentration,
                         .region = txf_region_of(txf_box_intersect(emitter->box, site->block)),
                         .parameters = &release};
    return txf_kernel_run(plume->release, &launch, error);
}

bool txf_plume_catch_up(txf_plume *plume, txf_error *error) {
    const txf_site *site = plume->flow->site;
    double from = (double)plume->time, to = (double)plume->flow->steps;
    if (from == to) return true;
    plume->time = plume->flow->steps;
    if (plume->begun && !(derive_carrier(plume, error) && transport(plume, (float)(to - from), error)))
        return false;
    for (int i = 0; i < site->setup->emitter_count; i++)
        if (!emit(plume, &site->setup->emitters[i], from, to, error)) return false;
    return !plume->begun || txf_halo_exchange(plume->concentration_halo, plume->concentration, error);
}

// ---- The budget

// Adds a field's own cells to a sum.
static bool add_up(txf_field *field, double *sum, txf_error *error) {
    txf_box box = txf_field_layout(field)->box;
    TXF_EACH_SLAB(slab, box) {
        float *values = txf_field_fetch(field, slab, error);
        if (!values) return false;
        for (size_t i = 0, cells = txf_box_cells(slab); i < cells; i++) *sum += (double)values[i];
        free(values);
    }
    return true;
}

bool txf_plume_drain(txf_plume *plume, txf_error *error) {
    for (int i = 0; plume->begun && i < TXF_COUNT(plume->outlets); i++)
        if (plume->outlets[i].is_open && (!add_up(plume->outlets[i].left, &plume->left, error) ||
                                          !txf_field_fill(plume->outlets[i].left, 0, error)))
            return false;
    return true;
}

bool txf_plume_budget(txf_plume *plume, txf_budget *budget, txf_error *error) {
    const txf_communicator *ranks = plume->flow->site->ranks;
    txf_plume_history history;
    if (!txf_plume_history_of(plume, &history, error)) return false;
    *budget = (txf_budget){.released = history.released, .left = history.left};
    return add_up(plume->concentration, &budget->in_domain, error) &&
           ranks->reduce(ranks, TXF_SUM, &budget->in_domain, 1, error);
}

int64_t txf_plume_time(const txf_plume *plume) { return plume->time; }

txf_field *txf_plume_concentration(const txf_plume *plume) { return plume ? plume->concentration : NULL; }

bool txf_plume_history_of(txf_plume *plume, txf_plume_history *history, txf_error *error) {
    const txf_communicator *ranks = plume->flow->site->ranks;
    if (!txf_plume_drain(plume, error)) return false;
    double sums[] = {plume->released, plume->left};
    if (!ranks->reduce(ranks, TXF_SUM, sums, 2, error)) return false;
    *history = (txf_plume_history){plume->time, plume->begun, sums[0], sums[1]};
    return true;
}

bool txf_plume_restart(txf_plume *plume, const txf_plume_history *history, txf_error *error) {
    const txf_site *site = plume->flow->site;
    plume->time = history->time;
    plume->begun = history->begun;
    plume->released = site->ranks->rank == 0 ? history->released : 0;
    plume->left = site->ranks->rank == 0 ? history->left : 0;
    return txf_site_agree(site, error) &&
           txf_halo_exchange(plume->concentration_halo, plume->concentration, error);
}
