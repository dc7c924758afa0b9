// Filling a user's field's ghosts: beyond the lattice's faces first, and then across the cuts.
#include "core/kernels/host.h"
#include "core/lattice/lattice.h"

// A layer takes in the ends of those before it, so the edges and corners are filled once.
static txf_region beyond_faces(const txf_variable *variable) {
    const txf_layout *layout = txf_variable_layout(variable);
    txf_region region = {0};
    txf_box covered = layout->box;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (txf_domain_ends_at(&variable->domain, layout->box, axis, side)) {
                region.boxes[region.count] = txf_box_beyond(covered, axis, side, layout->ghost);
                covered = txf_box_union(covered, region.boxes[region.count++]);
            }
    return region;
}

static Border border_of(const txf_variable *variable) {
    const txf_domain *domain = &variable->domain;
    const txf_border(*f)[2] = variable->faces;
#define CELLS(axis) (domain->periodic[axis] ? 0 : (float)domain->box.hi[axis])
#define FACE(face) (face).kind == TXF_BORDER_VALUE ? 1.0F : 0.0F, (face).value
    return (Border){CELLS(0),      CELLS(1),      CELLS(2),      FACE(f[0][0]), FACE(f[0][1]),
                    FACE(f[1][0]), FACE(f[1][1]), FACE(f[2][0]), FACE(f[2][1])};
}

static bool fill_faces(const txf_lattice *lattice, txf_variable *variable, txf_error *error) {
    Border border = border_of(variable);
    txf_launch launch = {.inputs = {variable->now},
                         .output = variable->now,
                         .region = beyond_faces(variable),
                         .parameters = &border};
    if (!launch.region.count) return true;
    txf_kernel_options options = {.name = "border",
                                  .inputs = {variable->now},
                                  .output = variable->now,
                                  .parameter_bytes = sizeof border};
    if (!variable->border) variable->border = txf_kernel_create(lattice->device, &options, error);
    return variable->border && txf_kernel_run(variable->border, &launch, error);
}

bool txf_variable_refresh(txf_lattice *lattice, txf_variable *variable, txf_error *error) {
    if (!variable->stale || !txf_variable_layout(variable)->ghost) return true;
    if (!variable->halo)
        variable->halo =
            txf_halo_create(lattice->ranks, lattice->device, &variable->domain, variable->now, NULL, error);
    variable->stale = !(variable->halo && fill_faces(lattice, variable, error) &&
                        txf_halo_exchange(variable->halo, variable->now, error));
    return !variable->stale;
}

bool txf_lattice_exchange(txf_lattice *lattice, const char *field, txf_error *error) {
    txf_variable *variable = txf_lattice_find(lattice, field, error);
    if (variable) txf_variable_refresh(lattice, variable, error);
    return txf_lattice_sound(lattice, error);
}
