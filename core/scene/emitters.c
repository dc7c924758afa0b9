#include "core/scene/emitters.h"

#include <stdlib.h>
#include <string.h>

#include "core/flow/emitter.h"
#include "core/scene/placement.h"

static const txf_emitter ONE_CELL = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .half = {0.5, 0.5, 0.5}};

static bool shape_point(txf_case *c, const txf_point *point, txf_emitter *emitter, txf_error *error) {
    txf_stencil stencil;
    if (!txf_place_point(c, point, &stencil, error)) return false;
    memcpy(emitter->centre, stencil.centre, sizeof emitter->centre);
    return true;
}

// Its sides run east and north, at any angle to the lattice.
static bool shape_box(const txf_case *c, const txf_point corners[2], txf_emitter *emitter, txf_error *error) {
    for (int i = 0; i < 8; i++) {
        txf_point corner = corners[i & 1];
        double at[3];
        for (int axis = 0; axis < 3; axis++) corner.position[axis] = corners[i >> axis & 1].position[axis];
        if (!txf_locate_point(c, &corner, at, error)) return false;
        for (int axis = 0; axis < 3; axis++) emitter->centre[axis] += at[axis] / 8;
    }
    for (int axis = 0; axis < 3; axis++) {
        txf_frame_turn_to_lattice(&c->frame, emitter->axes[axis], emitter->axes[axis]);
        emitter->half[axis] =
            fmax(0.5 * (corners[1].position[axis] - corners[0].position[axis]) / c->frame.cell, 0.5);
    }
    return true;
}

// A piece that is shorter than a cell is stretched to one, and its scale makes up for that.
static bool shape_piece(const txf_case *c, const txf_point ends[2], txf_emitter *emitter, txf_error *error) {
    double from[3], to[3];
    if (!txf_locate_point(c, &ends[0], from, error) || !txf_locate_point(c, &ends[1], to, error))
        return false;
    double run = hypot(to[0] - from[0], to[1] - from[1]), length = hypot(run, to[2] - from[2]);
    double bearing = atan2(to[1] - from[1], to[0] - from[0]), slope = atan2(to[2] - from[2], run);
    const double axes[3][3] = {{cos(slope) * cos(bearing), cos(slope) * sin(bearing), sin(slope)},
                               {-sin(bearing), cos(bearing), 0},
                               {-sin(slope) * cos(bearing), -sin(slope) * sin(bearing), cos(slope)}};
    memcpy(emitter->axes, axes, sizeof axes);
    for (int axis = 0; axis < 3; axis++) emitter->centre[axis] = 0.5 * (from[axis] + to[axis]);
    emitter->half[0] = fmax(0.5 * length, 0.5);
    emitter->scale = fmin(length, 1);
    return true;
}

// Sets the emitter's share to the weight of its open cells, and adds that of all its cells to `whole`.
static bool weigh(const txf_case *c, txf_emitter *emitter, double *whole, txf_error *error) {
    txf_box box = txf_box_intersect(txf_emitter_box(emitter), txf_frame_box(&c->frame));
    Release release = txf_emitter_release(emitter, 1);
    uint8_t *solid = txf_allocate(txf_box_cells(txf_box_slab(box, 2, 0, TXF_VOXEL_SLICES)), 1, error);
    for (int z = box.lo[2]; solid && z < box.hi[2]; z += TXF_VOXEL_SLICES) {
        txf_box slab = txf_box_slab(box, 2, z, txf_min(z + TXF_VOXEL_SLICES, box.hi[2]));
        if (!txf_solids_read(&c->solids, slab, solid, error)) break;
        const uint8_t *next = solid;
        TXF_EACH_CELL(cell, slab) {
            double weight = emitter->scale * (double)weight_in(release, cell[0], cell[1], cell[2]);
            *whole += weight;
            emitter->share += *next++ ? 0 : weight;
        }
    }
    free(solid);
    return error->status == TXF_OK;
}

static int pieces_of(const txf_emission *source) {
    return source->spread == TXF_ALONG_LINE ? source->point_count - 1 : 1;
}

bool txf_scene_place_source(txf_scene *scene, const txf_emission *source, txf_emitter *emitters,
                            txf_error *error) {
    txf_case *c = scene->c;
    double open = 0, whole = 0, volume = pow(c->frame.cell, 3);
    for (int i = 0; i < pieces_of(source); i++) {
        txf_emitter *emitter = &emitters[i];
        *emitter = ONE_CELL;
        emitter->scale = 1;
        emitter->rate = source->rate * scene->dt / volume;
        emitter->puff = source->puff / volume;
        emitter->start = source->start / scene->dt;
        emitter->end = source->end / scene->dt;
        bool shaped = source->spread == TXF_AT_POINT ? shape_point(c, source->points, emitter, error)
                      : source->spread == TXF_IN_BOX ? shape_box(c, source->points, emitter, error)
                                                     : shape_piece(c, source->points + i, emitter, error);
        if (!shaped || !weigh(c, emitter, &whole, error)) return false;
        open += emitter->share;
    }
    const char *name = source->points->name;
    if (!(open > 0))
        return txf_node_fail(source->node, error, "'%s' lies wholly inside buildings or other solids", name);
    if (source->spread != TXF_AT_POINT && open < 0.9 * whole)
        txf_case_warn(c, "%s: %.0f%% of '%s' is inside solids, so the rest of it releases all",
                      txf_node_place(source->node).text, 100 * (1 - open / whole), name);
    for (int i = 0; i < pieces_of(source); i++) {
        emitters[i].scale /= open;
        emitters[i].share /= open;
    }
    return true;
}

txf_vent *txf_scene_add_vent(txf_scene *scene, txf_vent vent, txf_error *error) {
    txf_vent *vents = txf_pool_grow(&scene->c->pool, scene->vents, scene->vent_count, sizeof vent, error);
    if (!vents) return NULL;
    scene->vents = vents;
    vents[scene->vent_count] = vent;
    return &vents[scene->vent_count++];
}

bool txf_scene_place_sources(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    for (int i = 0; i < c->source_count; i++) scene->setup.emitter_count += pieces_of(&c->sources[i]);
    txf_emitter *next = txf_pool_allocate(&c->pool, (size_t)scene->setup.emitter_count, sizeof *next, error);
    scene->setup.emitters = next;
    for (int i = 0; next && i < c->source_count; next += pieces_of(&c->sources[i++])) {
        const txf_emission *source = &c->sources[i];
        txf_vent vent = {source->points->name, .rate = source->rate, (int)(next - scene->setup.emitters),
                         pieces_of(source)};
        memcpy(vent.position, source->points->position, sizeof vent.position);
        if (!txf_scene_place_source(scene, source, next, error) || !txf_scene_add_vent(scene, vent, error))
            return false;
    }
    return next != NULL;
}
