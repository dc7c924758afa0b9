#include "core/case/emitters.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/clip.h"
#include "core/case/heat.h"
#include "core/case/stencils.h"
#include "core/solver/emitter.h"

static const txf_emitter ONE_CELL = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .half = {0.5, 0.5, 0.5}};

// Fractions of a source's length or volume.
typedef struct coverage {
    double inside; // in the domain
    double open;   // and not in a solid
} coverage;

// The domain in cells, slightly enlarged so that a point on a face is inside.
static txf_bounds domain_bounds(const txf_frame *frame) {
    const double epsilon = 1e-4;
    return (txf_bounds){{-epsilon, -epsilon, -epsilon},
                        {frame->cells[0] + epsilon, frame->cells[1] + epsilon, frame->cells[2] + epsilon}};
}

// Sums of an emitter's weights over a level's active cells, and over the fluid ones among them.
typedef struct weights {
    double whole, fluid;
} weights;

// Also finds the emitter's box.
static weights weigh(const txf_solids *solids, txf_emitter *emitter, txf_error *error) {
    txf_box own = txf_solids_box(solids), flat = txf_emitter_box(emitter, solids->frame.cells),
            plan = txf_box_footprint(flat), box = {0};
    TXF_EACH_CELL(column, plan) {
        int ground = txf_solids_ground_at(solids, column);
        box = txf_box_union(box,
                            txf_box_intersect(own, txf_box_slab(txf_box_of_cell(column), 2,
                                                                flat.lo[2] + ground, flat.hi[2] + ground)));
    }
    emitter->box = box = txf_box_cells(box) ? box : (txf_box){0};
    SourceBox release = txf_emitter_source_box(emitter, 0);
    weights sums = {0};
    uint8_t *solid = txf_allocate(txf_box_cells(txf_box_slab(box, 2, 0, TXF_VOXEL_SLICES)), 1, error);
    for (int z = box.lo[2]; solid && z < box.hi[2]; z += TXF_VOXEL_SLICES) {
        txf_box slab = txf_box_slab(box, 2, z, txf_min(z + TXF_VOXEL_SLICES, box.hi[2]));
        if (!txf_solids_read(solids, slab, solid, error)) break;
        const uint8_t *next = solid;
        TXF_EACH_CELL(cell, slab) {
            int height = cell[2] - txf_solids_ground_at(solids, cell);
            bool counts = height >= 0 && !txf_box_holds(solids->level.covered, cell);
            double weight = counts ? (double)weight_in(release, cell[0], cell[1], height) : 0;
            sums.whole += weight;
            sums.fluid += *next++ ? 0 : weight;
        }
    }
    free(solid);
    return sums;
}

// Turns a shape in the domain's finest cells into an emitter for each level, at least a cell thick. Their
// fluid cells together get `share` of the source, or 0 if there are none. `open` gets those cells' fraction
// of the shape.
static bool discretise(const txf_case *c, txf_emitter shape, double share, txf_emitter *emitters,
                       double *open, txf_error *error) {
    double fluid[TXF_MAX_LEVELS], density[TXF_MAX_LEVELS];
    weights all = {0};
    for (int i = 0; i <= c->nest.count; i++) {
        txf_emitter *e = &emitters[i];
        *e = shape;
        e->age = ldexp(shape.age, -i);
        txf_frame_convert(&c->frame, &c->solids[i].frame, shape.centre, e->centre);
        for (int axis = 0; axis < 3; axis++) e->half[axis] = fmax(ldexp(shape.half[axis], -i), 0.5);
        // Each level counts by the fraction that it has of the shape above the ground.
        double height = fmin(2 * e->half[2], fmax(e->centre[2] + e->half[2], 0.5));
        density[i] = c->nest.count ? 1 / (4 * e->half[0] * e->half[1] * height) : 1;
        weights own = weigh(&c->solids[i], e, error);
        fluid[i] = own.fluid;
        all = (weights){all.whole + density[i] * own.whole, all.fluid + density[i] * own.fluid};
    }
    for (int i = 0; i <= c->nest.count; i++) {
        emitters[i].scale = fluid[i] > 0 ? share * density[i] / all.fluid : 0;
        emitters[i].share = fluid[i] > 0 ? share * (density[i] * fluid[i] / all.fluid) : 0;
        if (fluid[i] == 0) emitters[i].box = (txf_box){0};
    }
    *open = all.fluid > 0 ? all.fluid / all.whole : 0;
    return error->status == TXF_OK;
}

static bool add_shape(txf_model *model, txf_emitter shape, double share, double *open, txf_error *error) {
    txf_emitter emitters[TXF_MAX_LEVELS];
    return discretise(model->c, shape, share, emitters, open, error) &&
           txf_model_add_emitters(model, emitters, error);
}

// A stack's unresolved rise stops under a roof, or the domain's top.
static txf_plume_start plume_start(const txf_case *c, const txf_case_source *source, txf_error *error) {
    const txf_solids *level = txf_solids_owner(c->solids, source->points->position);
    double at[3], fluid = 1, cell = level->frame.cell,
                  rise = txf_plume_start_of(c, source, cell, INFINITY).rise / cell, clear = 0;
    txf_frame_to_lattice(&level->frame, source->points->position, at);
    double top =
        c->frame.cells[2] * c->frame.cell / cell - txf_solids_ground(level, source->points->position) - at[2];
    while (clear < fmin(rise, top - 1) && fluid > 0.5 && !error->status) {
        clear += 0.25;
        txf_stencil_at(level, (double[]){at[0], at[1], at[2] + clear + 0.5}, &(txf_stencil){0}, &fluid,
                       error);
    }
    return txf_plume_start_of(c, source, cell, clear * cell);
}

// A stack releases above its mouth, over the area that its plume has there, up to `widest` cells or the
// mouth's own width. A puff starts no denser than its pure gas. The shape's centre is relative to the point.
static txf_emitter point_shape(const txf_model *model, const txf_case_source *source, double widest,
                               txf_error *error) {
    const txf_case *c = model->c;
    const double *position = source->points->position;
    const double square = sqrt(M_PI_4); // the side of one with the area of a circle of unit diameter
    double cell = txf_solids_owner(c->solids, position)->frame.cell, side = txf_puff_side(c, source),
           depth = side, height = side > c->frame.cell ? 0.5 * side - position[2] : 0;
    txf_emitter shape = ONE_CELL;
    if (source->exit.diameter > 0) {
        txf_plume_start start = plume_start(c, source, error);
        shape.age = start.time / model->dt;
        height = fmax(start.rise, 0.5 * c->frame.cell);
        double plume = fmin(square * txf_plume_diameter(source, height), widest * cell);
        depth = fmax(depth, fmin(plume, 2 * height));
        side = fmax(side, fmax(plume, square * source->exit.diameter));
    }
    for (int axis = 0; axis < 3; axis++)
        shape.half[axis] = 0.5 * fmax((axis < 2 ? side : depth) / c->frame.cell, 1);
    // A point is placed no lower than the centres of the lowest cells.
    double raised = fmax(0.5 * cell - position[2], 0);
    shape.centre[2] = fmax(height - raised, 0) / c->frame.cell;
    return shape;
}

// Beside a solid, a plume's release stops a cell from its axis, so as not to reach through a thin wall.
bool txf_point_emitters(const txf_model *model, const txf_case_source *source, txf_emitter *emitters,
                        txf_error *error) {
    static const double WIDEST[] = {INFINITY, 2}, ROUNDING = 1e-3;
    txf_case *c = model->c;
    const txf_point *point = source->points;
    double centre[3], open = 0;
    if (!txf_place_point(c, point, &(txf_stencil){0}, centre, error)) return false;
    for (int i = 0; i < TXF_COUNT(WIDEST) && open < 1 - ROUNDING; i++) {
        txf_emitter shape = point_shape(model, source, WIDEST[i], error);
        for (int axis = 0; axis < 3; axis++) shape.centre[axis] += centre[axis];
        if (!discretise(c, shape, 1, emitters, &open, error)) return false;
    }
    return open > 0 ||
           txf_node_fail(
               point->node, error,
               "'%s' lies between a wall and the edge of a nested box; move it or the box by a cell",
               point->name);
}

// Its sides run east and north, at any angle to the lattice.
static bool place_box(txf_model *model, const txf_point ends[2], coverage *cover, txf_error *error) {
    const txf_frame *frame = &model->c->frame;
    const txf_bounds domain = domain_bounds(frame);
    double middle[3], half[3], corners[4][2], range[2];
    txf_emitter emitter = ONE_CELL;
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = 0.5 * (ends[0].position[axis] + ends[1].position[axis]);
        half[axis] = fmax(0.5 * (ends[1].position[axis] - ends[0].position[axis]) / frame->cell, 1e-5);
        emitter.half[axis] = fmax(half[axis], 0.5);
        txf_frame_turn_to_lattice(frame, emitter.axes[axis], emitter.axes[axis]);
    }
    txf_frame_to_lattice(frame, middle, emitter.centre);
    for (int i = 0; i < 8; i++)
        corners[i / 2][i % 2] = emitter.centre[i % 2] +
                                ((i / 2 + 1) % 4 < 2 ? -half[0] : half[0]) * emitter.axes[0][i % 2] +
                                (i < 4 ? -half[1] : half[1]) * emitter.axes[1][i % 2];
    const double bottom[] = {0, 0, emitter.centre[2] - half[2]}, top[] = {0, 0, emitter.centre[2] + half[2]};
    if (!txf_clip_segment(bottom, top, &domain, range)) return true;
    cover->inside = (range[1] - range[0]) * txf_clip_area_fraction(corners, &domain);
    bool ok = add_shape(model, emitter, cover->inside, &cover->open, error);
    cover->open *= cover->inside;
    return ok;
}

// ---- Lines

enum { SAMPLES_PER_CELL = 8 };

// Lengths of a line's pieces, in samples. A piece emits at the rate of its own length, so it is kept short
// near solids. A long diagonal one would make its kernel visit a large square of cells.
enum { SHORT_PIECE = 4 * SAMPLES_PER_CELL, LONG_PIECE = 128 * SAMPLES_PER_CELL };

// The part of a line's straight segment that is in the domain.
typedef struct segment {
    double from[3], step[3]; // in cells, from one sample to the next
    int count;
    double *fluid; // at each sample, the fluid fraction of the cells around it
    double share;  // the fraction of the whole line that a sample stands for
} segment;

static void point_on(const segment *s, double samples, double at[3]) {
    for (int axis = 0; axis < 3; axis++) at[axis] = s->from[axis] + samples * s->step[axis];
}

// Zeroes the samples in solids. A run of samples whose cells are mostly solid counts if somewhere they are
// all solid. Otherwise the line only grazes a staircase wall, and is in the open.
static void mask_solid_samples(segment *s) {
    for (int first = 0, end; first < s->count; first = end + 1) {
        bool deep = false;
        for (end = first; end < s->count && s->fluid[end] < 0.5; end++) deep |= s->fluid[end] < 1e-3;
        if (deep) memset(s->fluid + first, 0, (size_t)(end - first) * sizeof *s->fluid);
    }
}

// A piece that is shorter than a cell is stretched to one.
static bool place_piece(txf_model *model, const segment *s, int first, int end, coverage *cover,
                        txf_error *error) {
    double bearing = atan2(s->step[1], s->step[0]), slope = atan2(s->step[2], hypot(s->step[0], s->step[1]));
    txf_emitter emitter = {.axes = {{cos(slope) * cos(bearing), cos(slope) * sin(bearing), sin(slope)},
                                    {-sin(bearing), cos(bearing), 0},
                                    {-sin(slope) * cos(bearing), -sin(slope) * sin(bearing), cos(slope)}},
                           .half = {fmax(0.5 * (end - first) * txf_norm(s->step), 0.5), 0.5, 0.5}};
    point_on(s, 0.5 * (first + end), emitter.centre);
    double share = (end - first) * s->share, open = 0;
    bool ok = add_shape(model, emitter, share, &open, error);
    cover->open += open > 0 ? share : 0;
    return ok;
}

static bool place_pieces(txf_model *model, const segment *s, coverage *cover, txf_error *error) {
    for (int first = 0, end; first < s->count; first = txf_max(end, first + 1)) {
        int longest = LONG_PIECE;
        for (end = first; end < s->count && s->fluid[end] > 0; end++) {
            if (s->fluid[end] < 1 - 1e-6) longest = SHORT_PIECE;
            if (end - first >= longest) break;
        }
        if (end > first && !place_piece(model, s, first, end, cover, error)) return false;
    }
    return true;
}

// `length` is that of a line which would release the whole source at this rate, in metres.
static bool place_segment(txf_model *model, const txf_point ends[2], double length, coverage *cover,
                          txf_error *error) {
    const txf_frame *frame = &model->c->frame;
    const txf_bounds domain = domain_bounds(frame);
    double from[3], to[3], run[3], range[2];
    txf_frame_to_lattice(frame, ends[0].position, from);
    txf_frame_to_lattice(frame, ends[1].position, to);
    txf_subtract(to, from, run);
    if (txf_norm(run) == 0 || !txf_clip_segment(from, to, &domain, range)) return true;
    double cells = (range[1] - range[0]) * txf_norm(run);
    segment s = {.count = (int)fmax(round(cells * SAMPLES_PER_CELL), 1)};
    s.share = cells * frame->cell / length / s.count;
    for (int axis = 0; axis < 3; axis++) {
        s.from[axis] = from[axis] + range[0] * run[axis];
        s.step[axis] = (range[1] - range[0]) * run[axis] / s.count;
    }
    cover->inside += s.count * s.share;
    s.fluid = txf_allocate((size_t)s.count, sizeof *s.fluid, error);
    for (int i = 0; s.fluid && i < s.count && !error->status; i++) {
        double at[3], world[3];
        point_on(&s, i + 0.5, at);
        txf_frame_to_world(frame, at, world);
        const txf_solids *owner = txf_solids_owner(model->c->solids, world);
        txf_frame_convert(frame, &owner->frame, at, at);
        txf_stencil_at(owner, at, &(txf_stencil){0}, &s.fluid[i], error);
    }
    if (s.fluid && !error->status) {
        mask_solid_samples(&s);
        place_pieces(model, &s, cover, error);
    }
    free(s.fluid);
    return error->status == TXF_OK;
}

// ---- Whole sources

static bool place_shape(txf_model *model, const txf_case_source *source, coverage *cover, txf_error *error) {
    if (source->spread == TXF_IN_BOX) return place_box(model, source->points, cover, error);
    if (source->spread == TXF_AT_POINT) {
        txf_emitter emitters[TXF_MAX_LEVELS];
        *cover = (coverage){1, 1};
        return txf_point_emitters(model, source, emitters, error) &&
               txf_model_add_emitters(model, emitters, error);
    }
    double length = txf_line_length(source);
    for (int i = 0; i + 1 < source->point_count; i++) {
        if (source->rates && source->rates[i] == 0) continue;
        if (!place_segment(model, source->points + i,
                           source->rates ? source->rate / source->rates[i] : length, cover, error))
            return false;
    }
    return true;
}

static bool check_coverage(txf_case *c, const txf_case_source *source, coverage cover, txf_error *error) {
    const char *name = source->points->name;
    if (!(cover.open > 0))
        return txf_node_fail(source->node, error, "'%s' lies wholly %s", name,
                             cover.inside > 0 ? "inside buildings or other solids" : "outside the domain");
    if (cover.inside < 0.995)
        txf_case_warn(c, "%s: %.0f%% of '%s' is outside the domain, and that part releases nothing",
                      txf_node_place(source->node).text, 100 * (1 - cover.inside), name);
    if (cover.open < 0.9 * cover.inside)
        txf_case_warn(c, "%s: %.0f%% of '%s' is inside solids, %s", txf_node_place(source->node).text,
                      100 * (cover.inside - cover.open), name,
                      source->given == TXF_BY_RATE_PER_LENGTH ? "and that part releases nothing"
                                                              : "so the rest of it releases all");
    return true;
}

static bool place_source(txf_model *model, const txf_case_source *source, txf_error *error) {
    txf_setup *setup = &model->setup;
    double volume = pow(model->c->frame.cell, 3), zero = (double)setup->spin_up_steps;
    txf_source_state state = {source->points->name, .rate = source->rate, .first = setup->emitter_count,
                              .end = zero + source->end / model->dt, .by_mass = source->given == TXF_BY_MASS};
    memcpy(state.position, source->points->position, sizeof state.position);
    coverage cover = {0};
    if (!place_shape(model, source, &cover, error) || !check_coverage(model->c, source, cover, error))
        return false;
    state.count = setup->emitter_count - state.first;
    // A line's open pieces make up for those in solids. A box has been normalised already.
    bool keeps_total = source->spread == TXF_ALONG_LINE && source->given != TXF_BY_RATE_PER_LENGTH;
    double gain = keeps_total ? cover.inside / cover.open : 1;
    for (int level = 0; setup; setup = setup->coarser, level++)
        for (txf_emitter *e = setup->emitters + state.first; e < setup->emitters + setup->emitter_count;
             e++) {
            e->scale *= gain;
            e->share *= gain;
            e->rate = txf_model_rate(model, level, source->rate);
            e->puff = ldexp(source->puff / volume, -3 * level);
            e->start = ldexp(zero + source->start / model->dt, -level);
            e->end = ldexp(state.end, -level);
            e->gas = source->gas;
            e->heat = txf_model_rate(model, level, txf_source_heat(model->c, source));
            e->warmth = txf_source_warmth(model->c, source);
            e->thrust = txf_model_rate(model, level, txf_source_thrust(model->c, source)) / model->speed_unit;
            e->network = source->rates ? state.first + 1 : 0;
        }
    return txf_model_add_source(model, state, error);
}

bool txf_model_place_sources(txf_model *model, txf_error *error) {
    for (int i = 0; i < model->c->source_count; i++)
        if (!place_source(model, &model->c->sources[i], error)) return false;
    return true;
}

bool txf_model_add_emitters(txf_model *model, const txf_emitter *emitters, txf_error *error) {
    for (txf_setup *setup = &model->setup; setup; setup = setup->coarser) {
        txf_emitter *list =
            txf_pool_grow(&model->c->pool, setup->emitters, setup->emitter_count, sizeof *list, error);
        if (!list) return false;
        setup->emitters = list;
        list[setup->emitter_count++] = *emitters++;
    }
    return true;
}

txf_source_state *txf_model_add_source(txf_model *model, txf_source_state state, txf_error *error) {
    txf_source_state *sources =
        txf_pool_grow(&model->c->pool, model->sources, model->source_count, sizeof state, error);
    if (!sources) return NULL;
    if (!model->source_indices) model->source_indices = json_object();
    json_object_set_new_nocheck(model->source_indices, state.name, json_integer(model->source_count));
    model->sources = sources;
    sources[model->source_count] = state;
    return &sources[model->source_count++];
}

txf_source_state *txf_model_find_source(const txf_model *model, const char *name) {
    const json_t *index = json_object_get(model->source_indices, name);
    return index ? &model->sources[json_integer_value(index)] : NULL;
}
