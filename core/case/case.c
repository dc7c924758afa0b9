#include "core/case/case.h"

#include <stdlib.h>

bool txf_case_has_finite_release(const txf_case *c) {
    for (int i = 0; i < c->source_count; i++)
        if (c->sources[i].puff > 0 || isfinite(c->sources[i].end)) return true;
    for (int i = 0; i < c->event_count; i++)
        if (c->events[i].emits == 0 || c->events[i].rate == 0) return true;
    return false;
}

bool txf_case_add_tracer(txf_case *c, txf_error *error) {
    if (!c->has_tracer) c->has_tracer = txf_node_put(&c->pool, c->tree, "sources", error, "[]");
    return c->has_tracer;
}

int txf_case_inflow_face(const txf_case *c) {
    for (int face = 0; face < 4; face++)
        if (c->boundaries[face / 2][face % 2].kind == TXF_INFLOW) return face;
    return -1;
}

void txf_case_to_lattice(const txf_case *c, const double position[3], double lattice[3]) {
    int ground = txf_solids_ground(&c->solids, position);
    txf_frame_to_lattice(&c->frame, position, lattice);
    lattice[2] += ground;
}

void txf_case_destroy(txf_case *c) {
    if (!c) return;
    txf_voxel_file_close(c->geometry.voxels, &(txf_error){0});
    txf_rtree_free(&c->geometry.index);
    txf_solids_free(&c->solids);
    txf_pool_free(&c->pool);
    free(c);
}
