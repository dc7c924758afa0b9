#include "core/program/halo.h"

#include "core/kernels/common/host.h"

// The ghost cells outside the domain. Each layer covers the ends of earlier ones, so edges are filled once.
static txf_region boundary_ghosts(const txf_user_field *field) {
    const txf_layout *layout = txf_user_field_layout(field);
    txf_region region = {0};
    txf_box covered = layout->box;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            if (txf_domain_ends_at(&field->domain, layout->box, axis, side)) {
                region.boxes[region.count] = txf_box_beyond(covered, axis, side, layout->ghost);
                covered = txf_box_union(covered, region.boxes[region.count++]);
            }
    return region;
}

static Border border_of(const txf_user_field *field) {
    const txf_domain *domain = &field->domain;
    const txf_border(*f)[2] = field->faces;
#define CELLS(axis) (domain->periodic[axis] ? 0 : (float)domain->box.hi[axis])
#define FACE(face) (face).kind == TXF_BORDER_VALUE ? 1.0F : 0.0F, (face).value
    return (Border){CELLS(0),      CELLS(1),      CELLS(2),      FACE(f[0][0]), FACE(f[0][1]),
                    FACE(f[1][0]), FACE(f[1][1]), FACE(f[2][0]), FACE(f[2][1])};
}

static bool apply_boundaries(txf_lattice *lattice, txf_user_field *field, txf_error *error) {
    Border border = border_of(field);
    txf_region ghosts = boundary_ghosts(field);
    if (!ghosts.count) return true;
    txf_pass_options options = {{"border", .parameter_bytes = sizeof border}, {&field->now}, &field->now};
    if (!field->border) field->border = txf_pass_create(&lattice->registry, options, error);
    return txf_pass_run_region(field->border, ghosts, &border, 0, error);
}

bool txf_user_field_refresh(txf_lattice *lattice, txf_user_field *field, txf_error *error) {
    if (!field->stale || !txf_user_field_layout(field)->ghost) return true;
    if (!field->halo)
        field->halo =
            txf_halo_create(field->ranks, &lattice->registry, &field->domain, &field->now, NULL, error);
    bool ok = field->halo && apply_boundaries(lattice, field, error) && txf_halo_exchange(field->halo, error);
    field->stale = !ok;
    return ok;
}

bool txf_user_field_replicate(txf_lattice *lattice, txf_user_field *field, txf_error *error) {
    if (field->replica && field->replica_is_stale) {
        field->replica_is_stale = !txf_box_copy_run(field->replication, error);
        txf_user_field_changed(field->replica);
    }
    return !error->status && txf_user_field_refresh(lattice, field->replica ? field->replica : field, error);
}

bool txf_lattice_exchange(txf_lattice *lattice, const char *name, txf_error *error) {
    txf_user_field *field = txf_lattice_find(lattice, name, error);
    if (field) txf_user_field_refresh(lattice, field, error);
    return txf_lattice_is_ok(lattice, error);
}
