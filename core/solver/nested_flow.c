#include "core/solver/nested_flow.h"

#include <limits.h>

#include "core/solver/cell_flags.h"
#include "core/solver/interface.h"
#include "core/solver/state.h"

// Covered cells that this rank restricts to, and the copy that takes them to their owners.
typedef struct restriction {
    txf_region cells;
    txf_box_copy *copy;
} restriction;

struct txf_nested_flow {
    txf_flow *fine;
    txf_patch state, flags;
    txf_pass *to_coarse, *to_fine, *gusts;
    restriction outermost, interior;
    txf_box_copy *fetch, *fetch_all;
};

double txf_nested_flow_bytes(const txf_subdomain *fine) {
    return txf_patch_bytes(fine, txf_state_layout(fine)) + txf_patch_bytes(fine, txf_flags_layout(fine));
}

static restriction restriction_to(txf_nested_flow *self, txf_region cells, txf_copy_use use,
                                  txf_error *error) {
    cells = txf_region_within(cells, txf_interface_under_block(self->fine));
    return (restriction){cells, txf_patch_return(&self->state, self->fine, cells, use, error)};
}

txf_nested_flow *txf_nested_flow_create(txf_flow *fine, txf_error *error) {
    txf_nested_flow *self = txf_flow_allocate(fine, sizeof *self, error);
    if (!self) return NULL;
    self->fine = fine;
    txf_patch_create(&self->state, fine, &fine->coarser->state, 0, error);
    txf_patch_create(&self->flags, fine, &fine->coarser->flags, SOLID, error);
    txf_box_copy_run(txf_patch_fetch(&self->flags, fine, INT_MAX / 4, TXF_BULK_COPY, error), error);

    txf_kernel_options kernel = {
        "transfer_flow",       .switches = {txf_subdomain_storage_switch(fine->subdomain)},
        .no_alias = true,      .random_access = true,
        .last_is_local = true, .parameter_bytes = sizeof(LevelTransfer)};
    txf_field **state = self->state.slot, **flags = self->flags.slot;
    self->to_coarse = txf_pass_create(
        fine->registry, (txf_pass_options){kernel, {&fine->state, &fine->flags, flags}, state}, error);
    self->to_fine = txf_pass_create(
        fine->registry, (txf_pass_options){kernel, {state, flags, &fine->flags}, &fine->state}, error);

    txf_inflow *inflow = &fine->boundaries.inflow;
    txf_kernel_options gusts = {"interface_gusts", .switches = {kernel.switches[0]},
                                .parameter_bytes = sizeof(Boundaries)};
    txf_pass_options pass = {gusts, {&fine->state, &fine->flags, &inflow->wind}, &fine->state};
    if (inflow->eddies) self->gusts = txf_pass_create(fine->registry, pass, error);

    // The flow's step reads one covered layer, and the scalars' transport field reads two.
    int layers = fine->subdomain->setup->plume_stride ? 2 : 1;
    txf_box interior = txf_interface_under(fine, TXF_OVERLAP + 2 * layers);
    self->outermost = restriction_to(
        self, txf_region_around(txf_interface_under(fine, TXF_OVERLAP), interior), TXF_FREQUENT_COPY, error);
    self->interior = restriction_to(self, txf_region_of(interior), TXF_BULK_COPY, error);
    self->fetch = txf_patch_fetch(&self->state, fine, TXF_RIM, TXF_FREQUENT_COPY, error);
    if (txf_flow_is_idle(fine))
        self->fetch_all = txf_patch_fetch(&self->state, fine, INT_MAX / 4, TXF_BULK_COPY, error);
    return self;
}

static bool transfer(const txf_pass *pass, const txf_flow *source, const txf_flow *target, txf_region cells,
                     txf_error *error) {
    LevelTransfer parameters = txf_interface_transfer(source, target);
    return txf_pass_run_region(pass, cells, &parameters, txf_flow_seed(target) + (1ULL << 61), error);
}

static bool restrict_to(const txf_nested_flow *self, const restriction *part, txf_error *error) {
    return transfer(self->to_coarse, self->fine, self->fine->coarser, part->cells, error) &&
           txf_box_copy_run(part->copy, error);
}

static bool add_gusts(const txf_nested_flow *self, txf_error *error) {
    txf_inflow *inflow = &self->fine->boundaries.inflow;
    Boundaries p = {.wind_x = (float)inflow->setup->heading[0], .wind_y = (float)inflow->setup->heading[1]};
    return !self->gusts || (txf_inflow_advance(inflow, self->fine->steps, &p, error) &&
                            txf_pass_run_region(self->gusts, txf_region_of(inflow->upwind), &p,
                                                txf_flow_seed(self->fine) + (3ULL << 60), error));
}

static bool mirror(const txf_flow *flow, txf_box changed, txf_error *error) {
    return txf_boundaries_mirror(&flow->boundaries, txf_box_grow(changed, 1), error);
}

bool txf_nested_flow_couple(const txf_nested_flow *self, txf_error *error) {
    const txf_flow *fine = self->fine, *coarse = fine->coarser;
    const txf_subdomain *sub = fine->subdomain;
    if (txf_flow_is_idle(fine)) return true;
    if (fine->steps == sub->setup->idle_steps)
        return txf_box_copy_run(self->fetch_all, error) &&
               transfer(self->to_fine, coarse, fine, txf_region_of(sub->block), error) &&
               mirror(fine, sub->block, error);
    return restrict_to(self, &self->outermost, error) &&
           mirror(coarse, coarse->subdomain->setup->level.covered, error) &&
           txf_box_copy_run(self->fetch, error) &&
           transfer(self->to_fine, coarse, fine, txf_interface_fine_cells(fine, TXF_RIM), error) &&
           add_gusts(self, error) && mirror(fine, fine->subdomain->block, error);
}

bool txf_nested_flow_restrict_all(const txf_nested_flow *self, txf_error *error) {
    return txf_flow_is_idle(self->fine) || restrict_to(self, &self->interior, error);
}
