#include "core/solver/buoyancy.h"

#include <stdlib.h>

#include "core/solver/plume.h"
#include "core/solver/source_term.h"

struct txf_buoyancy {
    const txf_flow *flow;
    txf_pass *add[TXF_MAX_SCALARS]; // of those that are buoyant
    txf_source_term jets;
    txf_field *excess; // as core/kernels/stats/excess_buoyancy.h has it
    txf_pass *watch;
};

typedef struct excess_cell {
    float greatest, first, last;
} excess_cell;

static txf_layout excess_layout(const txf_subdomain *sub) {
    return (txf_layout){.box = sub->block, .channels = sizeof(excess_cell) / sizeof(float)};
}

double txf_buoyancy_bytes(const txf_subdomain *sub) {
    txf_layout layout = excess_layout(sub);
    return txf_layout_bytes(sub->device, &layout);
}

txf_buoyancy *txf_buoyancy_create(txf_flow *flow, txf_error *error) {
    txf_buoyancy *self = txf_flow_allocate(flow, sizeof *self, error);
    if (!self) return NULL;
    self->flow = flow;
    const txf_setup *setup = flow->subdomain->setup;
    txf_registry *registry = flow->registry;
    txf_field **lift = &flow->forcing.lift;
    txf_kernel_options add = {"add_scaled", .parameter_bytes = sizeof(Weights)},
                       watch = {"excess_buoyancy", .parameter_bytes = sizeof(BuoyancyLimit)};
    for (int i = 0; i < txf_setup_scalars(setup); i++)
        if (setup->scalars[i].buoyancy != 0)
            self->add[i] = txf_pass_create(
                registry,
                (txf_pass_options){add, {lift, txf_scalar_slot(flow, i, "concentration", error)}, lift},
                error);
    txf_source_term_create(&self->jets, flow, lift, error);
    txf_declaration field = {"excess", TXF_LATTICE_UNITS, excess_layout(flow->subdomain), .zeroed = true,
                             .in_checkpoint = "excess"};
    txf_registry_add(registry, &self->excess, field, error);
    self->watch =
        txf_pass_create(registry, (txf_pass_options){watch, {&self->excess, lift}, &self->excess}, error);
    return self;
}

// The jet's thrust, plus the momentum that buoyancy has added since the mouth. Steering may change the rate.
static double thrust_of(const txf_setup *setup, const txf_emitter *e) {
    double per_kelvin = setup->has_heat ? setup->scalars[txf_setup_scalars(setup) - 1].buoyancy : 0,
           flux = e->rate * setup->scalars[e->gas].buoyancy + (e->heat + e->rate * e->warmth) * per_kelvin;
    return fmax(e->thrust + e->age * flux, 0);
}

bool txf_buoyancy_update(const txf_buoyancy *self, txf_error *error) {
    const txf_subdomain *sub = self->flow->subdomain;
    const txf_setup *setup = sub->setup;
    double now = (double)self->flow->steps;
    float kept = 0;
    for (int i = 0; i < TXF_MAX_SCALARS; i++) {
        if (!self->add[i]) continue;
        txf_pass_run(self->add[i], sub->block, &(Weights){kept, (float)setup->scalars[i].buoyancy}, error);
        kept = 1;
    }
    if (kept > 0)
        txf_pass_run(self->watch, sub->block,
                     &(BuoyancyLimit){(float)(TXF_BOUSSINESQ_LIMIT * setup->gravity), (float)now}, error);
    else
        txf_field_fill(self->flow->forcing.lift, 0, error);
    for (int i = 0; i < setup->emitter_count; i++) {
        const txf_emitter *e = &setup->emitters[i];
        if (e->thrust > 0 && e->start <= now && now < e->end)
            txf_source_term_add(&self->jets, i, thrust_of(setup, e), error);
    }
    return error->status == TXF_OK;
}

static void widen(txf_density_excess *all, const txf_setup *setup, const int cell[3],
                  const excess_cell *own) {
    const txf_level *level = &setup->level;
    all->greatest = fmax(all->greatest, (double)own->greatest / setup->gravity);
    for (int i = 0; i < 4; i++) {
        double lo = i < 3 ? cell[i] + level->origin[i] : (double)own->first,
               hi = i < 3 ? lo + 1 : (double)own->last;
        all->negated_lo[i] = fmax(all->negated_lo[i], -ldexp(lo, level->number));
        all->hi[i] = fmax(all->hi[i], ldexp(hi, level->number));
    }
}

bool txf_buoyancy_find_excess(const txf_buoyancy *self, txf_density_excess *excess, txf_error *error) {
    const txf_subdomain *sub = self->flow->subdomain;
    TXF_EACH_SLAB(slab, sub->block) {
        excess_cell *cells = error->status ? NULL : (excess_cell *)txf_field_fetch(self->excess, slab, error),
                    *next = cells;
        TXF_EACH_CELL(cell, slab) {
            if (cells && next->greatest > 0) widen(excess, sub->setup, cell, next);
            if (cells) next++;
        }
        free(cells);
    }
    return sub->ranks->reduce(sub->ranks, TXF_MAXIMUM, excess, sizeof *excess / sizeof(double), error);
}
