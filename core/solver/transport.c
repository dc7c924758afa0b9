#include "core/solver/transport.h"

// The eddy viscosity over the eddy diffusivity: the usual value for a gas, and for heat, in the atmosphere.
static const double TURBULENT_SCHMIDT = 0.7;

// A cell holds its upper faces' fluxes, so a neighbour's lower faces may be two cells away.
static txf_layout field_layout(const txf_subdomain *sub) {
    txf_layout layout = txf_subdomain_layout(sub, 2, 4);
    layout.interleaved = true;
    return layout;
}

static txf_layout presence_layout(const txf_subdomain *sub) {
    txf_layout layout = txf_subdomain_layout(sub, 1, 1);
    layout.format = TXF_UINT8;
    return layout;
}

double txf_transport_bytes(const txf_subdomain *sub) {
    txf_layout field = field_layout(sub), presence = presence_layout(sub);
    return txf_layout_bytes(sub->device, &field) + txf_halo_bytes(sub->ranks, &sub->domain, &field, NULL) +
           (txf_setup_scalars(sub->setup) > 1 ? txf_layout_bytes(sub->device, &presence) : 0);
}

void txf_transport_create(txf_transport *self, txf_flow *flow, txf_error *error) {
    const txf_subdomain *sub = flow->subdomain;
    *self = (txf_transport){.flow = flow};
    txf_declaration field = {"transport", .layout = field_layout(sub), .zeroed = true};
    txf_registry_add(flow->registry, &self->field, field, error);
    self->halo = txf_halo_create(sub->ranks, flow->registry, &sub->domain, &self->field, NULL, error);
}

// A kernel has four inputs, so each pass after the first adds three scalars to what those before have found.
static void create_presence(txf_transport *self, txf_field **const *scalars, int count, txf_error *error) {
    txf_registry *registry = self->flow->registry;
    txf_declaration field = {"presence", .layout = presence_layout(self->flow->subdomain)};
    txf_registry_add(registry, &self->presence, field, error);
    for (int next = 1, i = 0; next < count; i++) {
        txf_kernel_options kernel = {"presence", .coarsen = i == 0, .parameter_bytes = sizeof(Factor)};
        txf_pass_options pass = {kernel, {i ? &self->presence : *scalars}, &self->presence};
        for (int input = 1; input < TXF_MAX_INPUTS; input++)
            pass.inputs[input] = scalars[txf_min(next++, count - 1)];
        self->find[i] = txf_pass_create(registry, pass, error);
    }
}

void txf_transport_bind(txf_transport *self, txf_field **const *scalars, int count, txf_error *error) {
    txf_flow *flow = self->flow;
    if (count > 1) create_presence(self, scalars, count, error);
    const char *storage = txf_subdomain_storage_switch(flow->subdomain);
    txf_kernel_options derive = {"transport", .switches = {storage}, .sparse = true,
                                 .parameter_bytes = sizeof(Transport)},
                       boundary = {"boundary_transport", .switches = {storage}, .no_alias = true,
                                   .parameter_bytes = sizeof(Vector)};
    txf_field **state = &flow->state, **flags = &flow->flags, **any = count > 1 ? &self->presence : *scalars;
    self->derive = txf_pass_create(
        flow->registry, (txf_pass_options){derive, {state, flags, any, &flow->ground.table}, &self->field},
        error);
    self->derive_boundary =
        txf_pass_create(flow->registry, (txf_pass_options){boundary, {state, flags}, &self->field}, error);
}

bool txf_transport_update(const txf_transport *self, int64_t steps, txf_error *error) {
    const txf_flow *flow = self->flow;
    const txf_subdomain *sub = flow->subdomain;
    for (txf_pass *const *find = self->find; *find; find++)
        txf_pass_run(*find, txf_layout_extent(txf_field_layout(self->presence)), &(Factor){1}, error);
    Transport transport = {(float)steps, flow->fluid.tau, flow->fluid.smagorinsky,
                           (float)(1 / TURBULENT_SCHMIDT), txf_wall_eddy_viscosity(sub->setup)};
    txf_pass_run(self->derive, sub->block, &transport, error);
    const Vector normals[] = {{.x = transport.steps}, {.y = transport.steps}, {.z = transport.steps}};
    for (int axis = 0; axis < 3; axis++)
        if (txf_subdomain_is_open(sub, axis, 0))
            txf_pass_run(self->derive_boundary, txf_box_beyond(sub->block, axis, 0, 1), &normals[axis],
                         error);
    return !error->status && txf_halo_exchange(self->halo, error);
}
