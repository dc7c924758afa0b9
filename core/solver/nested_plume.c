#include "core/solver/nested_plume.h"

#include <float.h>

#include "core/solver/interface.h"

struct txf_nested_plume {
    txf_flow *flow;
    txf_plume_fields plume;
    txf_field *fluxes; // the flux registers, in the cells that touch this level's box or the finer level's
    txf_pass *record, *limit;
    txf_pass *reflux, *accept; // if there is a finer level

    // If there is a coarser one:
    txf_nested_plume *coarser;
    txf_patch concentration, fine_fluxes; // the second borrows the coarse plume's spare field
    txf_region covered, touching;         // the coarse cells that this rank restricts those to
    txf_pass *restrict_concentration, *restrict_fluxes, *prolong;
    txf_box_copy *return_concentration, *return_fluxes, *fetch;
};

static txf_layout fluxes_layout(const txf_subdomain *sub) {
    return (txf_layout){sub->block, .ghost = 1, .channels = 1};
}

// A whole patch of concentration may go to other ranks.
double txf_nested_plume_bytes(const txf_subdomain *sub) {
    txf_layout layout = fluxes_layout(sub);
    return txf_layout_bytes(sub->device, &layout) + (2 + TXF_STAGING_FIELDS) * txf_patch_bytes(sub, layout);
}

static bool is_heat(const txf_nested_plume *self) {
    return txf_setup_is_heat(self->flow->subdomain->setup, self->plume.scalar);
}

static txf_pass *create_transfer(txf_registry *registry, const char *name, const char *sign, txf_field **from,
                                 txf_field **to, txf_error *error) {
    txf_kernel_options kernel = {name, .switches = {sign}, .no_alias = true, .random_access = true,
                                 .parameter_bytes = sizeof(LevelTransfer)};
    return txf_pass_create(registry, (txf_pass_options){kernel, {from}, to}, error);
}

static void create_transfers(txf_nested_plume *self, txf_error *error) {
    txf_flow *flow = self->flow;
    txf_box box = flow->coarser->subdomain->setup->level.covered, under = txf_interface_under_block(flow);
    self->covered = txf_region_within(txf_region_of(box), under);
    self->touching = txf_region_touching(box, under);
    txf_patch_create(&self->concentration, flow, self->coarser->plume.concentration, 0, error);
    txf_field **fine = self->plume.concentration, **coarse = self->concentration.slot;
    self->restrict_concentration =
        create_transfer(flow->registry, "restrict_scalar", NULL, fine, coarse, error);
    self->prolong = create_transfer(flow->registry, "prolong_scalar", is_heat(self) ? "SIGNED" : NULL, coarse,
                                    fine, error);
    self->return_concentration =
        txf_patch_return(&self->concentration, flow, self->covered, TXF_FREQUENT_COPY, error);
    self->fetch = txf_patch_fetch(&self->concentration, flow, TXF_OVERLAP, TXF_FREQUENT_COPY, error);
    txf_patch_create(&self->fine_fluxes, flow, self->coarser->plume.previous, 0, error);
    self->restrict_fluxes = create_transfer(flow->registry, "restrict_scalar", NULL, &self->fluxes,
                                            self->fine_fluxes.slot, error);
    self->return_fluxes =
        txf_patch_return(&self->fine_fluxes, flow, self->touching, TXF_FREQUENT_COPY, error);
}

static void create_registers(txf_nested_plume *self, txf_error *error) {
    txf_flow *flow = self->flow;
    txf_registry *registry = flow->registry;
    txf_field **fluxes = &self->fluxes, **c = self->plume.concentration, **previous = self->plume.previous;
    const char *name = txf_scalar_name(flow, self->plume.scalar, "fluxes", error);
    txf_declaration field = {name, "kg/m3", fluxes_layout(flow->subdomain), .zeroed = true,
                             .in_checkpoint = name};
    txf_registry_add(registry, fluxes, field, error);
    txf_kernel_options record = {"interface_flux", .switches = {is_heat(self) ? "SIGNED" : NULL},
                                 .parameter_bytes = sizeof(InterfaceFlux)};
    txf_kernel_options clamp = {"clamp", .parameter_bytes = sizeof(Range)},
                       reflux = {"reflux", .parameter_bytes = sizeof(Factor)};
    self->record = txf_pass_create(
        registry, (txf_pass_options){record, {previous, self->plume.transport, fluxes}, fluxes}, error);
    self->limit = txf_pass_create(registry, (txf_pass_options){clamp, {fluxes}, fluxes}, error);
    if (flow->subdomain->setup->level.number > 0) {
        self->reflux =
            txf_pass_create(registry, (txf_pass_options){reflux, {fluxes, previous, c}, fluxes}, error);
        self->accept = txf_pass_create(registry, (txf_pass_options){clamp, {fluxes}, c}, error);
    }
}

txf_nested_plume *txf_nested_plume_create(txf_flow *flow, txf_plume *plume, txf_nested_plume *coarser,
                                          txf_error *error) {
    txf_nested_plume *self = txf_flow_allocate(flow, sizeof *self, error);
    if (!self) return NULL;
    *self = (txf_nested_plume){flow, txf_plume_fields_of(plume), .coarser = coarser};
    create_registers(self, error);
    if (coarser && !error->status) create_transfers(self, error);
    return self;
}

// This rank's cells that share a face with a box.
static txf_region touching(const txf_nested_plume *self, txf_box box) {
    return txf_region_touching(box, self->flow->subdomain->block);
}

bool txf_nested_plume_record(const txf_nested_plume *self, txf_error *error) {
    const txf_setup *setup = self->flow->subdomain->setup;
    const txf_box boxes[] = {txf_setup_box(setup), setup->level.covered};

    for (const txf_box *b = boxes; *self->plume.span > 0 && b < boxes + TXF_COUNT(boxes); b++) {
        InterfaceFlux p = {self->plume.step->diffusivity,
                           (float)b->lo[0],
                           (float)b->hi[0],
                           (float)b->lo[1],
                           (float)b->hi[1],
                           (float)b->lo[2],
                           (float)b->hi[2]};
        txf_pass_run_region(self->record, touching(self, *b), &p, 0, error);
    }
    return error->status == TXF_OK;
}

static bool reflux(const txf_nested_plume *coarse, txf_error *error) {
    txf_region cells = touching(coarse, coarse->flow->subdomain->setup->level.covered);
    float least = is_heat(coarse) ? -FLT_MAX : 0, most_owed = is_heat(coarse) ? 0 : -FLT_MAX;
    return txf_pass_run_region(coarse->reflux, cells, &(Factor){1}, 0, error) &&
           txf_pass_run_region(coarse->accept, cells, &(Range){least, FLT_MAX}, 0, error) &&
           txf_pass_run_region(coarse->limit, cells, &(Range){most_owed, 0}, 0, error);
}

bool txf_nested_plume_couple(const txf_nested_plume *self, txf_error *error) {
    const txf_flow *flow = self->flow;
    LevelTransfer up = txf_interface_transfer(flow, flow->coarser),
                  down = txf_interface_transfer(flow->coarser, flow);
    txf_pass_run_region(self->restrict_concentration, self->covered, &up, 0, error);

    txf_pass_run_region(self->restrict_fluxes, self->touching, &up, 0, error);
    txf_pass_run_region(self->limit, touching(self, txf_setup_box(flow->subdomain->setup)), &(Range){0, 0}, 0,
                        error);
    return txf_box_copy_run(self->return_concentration, error) &&
           txf_box_copy_run(self->return_fluxes, error) && reflux(self->coarser, error) &&
           txf_halo_exchange(self->coarser->plume.halo, error) && txf_box_copy_run(self->fetch, error) &&
           txf_pass_run_region(self->prolong, txf_interface_fine_cells(flow, TXF_OVERLAP), &down, 0, error) &&
           txf_halo_exchange(self->plume.halo, error);
}
