#include "core/solver/mass_correction.h"

#include <stdlib.h>

enum { BASE = 1024 };

struct txf_mass_correction {
    const txf_flow *finest, *last;
    txf_field *rows; // a cell for each row of the last level's subdomain along y
    txf_pass *sum, *add[TXF_MAX_LEVELS];
};

txf_mass_correction *txf_mass_correction_create(txf_flow *flow, txf_error *error) {
    txf_flow *last = flow;
    while (last->coarser) last = last->coarser;
    const txf_subdomain *sub = last->subdomain;
    bool is_closed = true;
    for (int face = 0; face < 6; face++) {
        txf_boundary_kind kind = sub->setup->boundaries[face / 2][face % 2].kind;
        is_closed = is_closed && kind != TXF_INFLOW && kind != TXF_OUTFLOW;
    }
    txf_mass_correction *self =
        last != flow && is_closed ? txf_flow_allocate(flow, sizeof *self, error) : NULL;
    if (!self) return NULL;
    *self = (txf_mass_correction){.finest = flow, .last = last};
    const char *storage = txf_subdomain_storage_switch(sub);
    txf_layout layout = {.box = txf_box_slab(sub->block, 1, 0, 1), .channels = 3, .interleaved = true};
    txf_registry_add(last->registry, &self->rows, (txf_declaration){"mass", .layout = layout}, error);
    txf_kernel_options sum = {"mass", .switches = {storage}, .parameter_bytes = sizeof(MassRange)};
    txf_kernel_options add = {"add_density", .switches = {storage}, .parameter_bytes = sizeof(Factor)};
    self->sum = txf_pass_create(last->registry,
                                (txf_pass_options){sum, {&last->state, &last->flags}, &self->rows}, error);
    for (txf_pass **pass = self->add; flow; flow = flow->coarser)
        *pass++ = txf_pass_create(flow->registry,
                                  (txf_pass_options){add, {&flow->state, &flow->flags}, &flow->state}, error);
    return self;
}

bool txf_mass_correction_apply(const txf_mass_correction *self, txf_error *error) {
    const txf_subdomain *sub = self->last->subdomain;
    txf_box box = txf_field_layout(self->rows)->box;
    MassRange range = {(float)sub->block.lo[1], (float)sub->block.hi[1], BASE};
    float *rows =
        txf_pass_run(self->sum, box, &range, error) ? txf_field_fetch(self->rows, box, error) : NULL;
    if (!rows) return false;
    double sums[3] = {0};
    for (size_t i = 0; i < 3 * txf_box_cells(box); i++) sums[i % 3] += (double)rows[i];
    free(rows);
    if (!sub->ranks->reduce(sub->ranks, TXF_SUM, sums, 3, error)) return false;

    Factor added = {(float)(-(sums[0] + sums[1] / BASE) / BASE / fmax(sums[2], 1))};
    txf_pass *const *add = self->add;
    for (const txf_flow *flow = self->finest; flow; flow = flow->coarser)
        if (!txf_pass_run_region(*add++, txf_region_of(txf_subdomain_fluid_extent(flow->subdomain)), &added,
                                 txf_flow_seed(flow) + (1ULL << 60), error) ||
            !txf_halo_exchange(flow->halo, error))
            return false;
    return true;
}
