// Filling a user's field's ghosts: beyond the lattice's faces first, and then across the cuts.
#include "core/kernels/common/host.h"
#include "core/program/lattice.h"

// A layer takes in the ends of those before it, so the edges and corners are filled once.
static txf_region beyond_faces(const txf_user_field *variable) {
    const txf_layout *layout = txf_user_field_layout(variable);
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

static Border border_of(const txf_user_field *variable) {
    const txf_domain *domain = &variable->domain;
    const txf_border(*f)[2] = variable->faces;
#define CELLS(axis) (domain->periodic[axis] ? 0 : (float)domain->box.hi[axis])
#define FACE(face) (face).kind == TXF_BORDER_VALUE ? 1.0F : 0.0F, (face).value
    return (Border){CELLS(0),      CELLS(1),      CELLS(2),      FACE(f[0][0]), FACE(f[0][1]),
                    FACE(f[1][0]), FACE(f[1][1]), FACE(f[2][0]), FACE(f[2][1])};
}

static bool fill_faces(txf_lattice *lattice, txf_user_field *variable, txf_error *error) {
    Border border = border_of(variable);
    txf_region ghosts = beyond_faces(variable);
    if (!ghosts.count) return true;
    if (!variable->border)
        variable->border = txf_pass_create(&lattice->registry,
                                           (txf_pass_options){{"border", .parameter_bytes = sizeof border},
                                                              {&variable->now},
                                                              &variable->now},
                                           error);
    return txf_pass_run_region(variable->border, ghosts, &border, 0, error);
}

bool txf_user_field_refresh(txf_lattice *lattice, txf_user_field *variable, txf_error *error) {
    if (!variable->stale || !txf_user_field_layout(variable)->ghost) return true;
    if (!variable->halo)
        variable->halo = txf_halo_create(lattice->ranks, &lattice->registry, &variable->domain,
                                         &variable->now, NULL, error);
    variable->stale =
        !(variable->halo && fill_faces(lattice, variable, error) && txf_halo_exchange(variable->halo, error));
    return !variable->stale;
}

bool txf_lattice_exchange(txf_lattice *lattice, const char *field, txf_error *error) {
    txf_user_field *variable = txf_lattice_find(lattice, field, error);
    if (variable) txf_user_field_refresh(lattice, variable, error);
    return txf_lattice_is_ok(lattice, error);
}
