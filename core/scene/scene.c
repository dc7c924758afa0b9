#include "core/scene/scene.h"

#include <math.h>

#include "core/kernels/host.h"
#include "core/scene/emitters.h"
#include "core/scene/placement.h"
#include "core/scene/steering.h"

// The fastest expected speed, in cells a step. The error of compressibility grows with its square. But the
// lattice damps small eddies by as much in a short step as in a long one, so a turbulent wind takes longer
// ones.
static const double FASTEST = 0.1, FASTEST_GUST = 0.15;

// How much faster than the wind the flow may get: anywhere, and around the roofs.
static const double SPEED_UP = 1.25, SPEED_UP_AT_ROOFS = 1.6;

static const double MOST_STEPS = 1e12;

// Flow steps between samples of the means, in which the wind at the top of the domain moves about a cell.
enum { MEAN_STRIDE = 16, LONGEST_PLUME_STRIDE = 4 };

// What a body force alone would reach: the peak of Poiseuille's flow, or of free fall if nothing holds it
// back in time.
static double forced_speed(const txf_case *c) {
    double gap = INFINITY, longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double length = c->frame.cells[axis] * c->frame.cell;
        int walls = (c->faces[axis][0].kind == TXF_WALL) + (c->faces[axis][1].kind == TXF_WALL);
        if (walls) gap = fmin(gap, 2 * length / walls); // with one wall, it is half a channel
        longest = fmax(longest, length);
    }
    if (!txf_geometry_is_empty(&c->geometry)) gap = fmin(gap, 2 * longest);
    return txf_norm(c->acceleration) * fmin(gap * gap / (8 * c->viscosity), c->spin_up + c->duration);
}

static double expected_speed(const txf_case *c) {
    double fastest = 0;
    for (int z = 0; c->wind.blows && z < c->frame.cells[2]; z++) {
        double factor = z * c->frame.cell < c->geometry.tallest + c->geometry.terrain.relief
                            ? SPEED_UP_AT_ROOFS
                            : SPEED_UP;
        fastest = fmax(fastest, factor * txf_wind_speed(&c->wind, (z + 0.5) * c->frame.cell));
    }
    for (int face = 0; face < 6; face++)
        fastest = fmax(fastest, txf_norm(c->faces[face / 2][face % 2].velocity));
    return fastest + forced_speed(c);
}

// The longest step of the plume, in s. The limiter can double what the flow carries out of a cell, and
// diffusion makes a checkerboard beyond dx^2 / 12 D.
static double longest_plume_step(const txf_case *c, double speed) {
    double dx = c->frame.cell;
    return 1 / (2.2 * speed / dx + 12 * c->diffusivity / (dx * dx));
}

static double choose_time_step(const txf_case *c, double speed) {
    double dx = c->frame.cell;
    double fastest = c->wind.blows && c->wall_law ? FASTEST_GUST : FASTEST;
    double dt = fmin(fastest * dx / speed, dx * dx / (6 * c->viscosity)); // the second keeps tau at most 1
    if (c->has_tracer) dt = fmin(dt, longest_plume_step(c, speed));
    if (speed == 0) dt = fmin(dt, c->duration / 100);
    // Whole seconds, or a whole number of steps in a second, so that times as people write them fall on
    // steps.
    return dt >= 1 ? floor(dt) : 1 / ceil(1 / dt - 1e-9);
}

static bool voxelize(const void *solids, txf_box box, uint8_t *solid, txf_error *error) {
    return txf_solids_read(solids, box, solid, error);
}

static void set_up_fluid(txf_scene *scene) {
    const txf_case *c = scene->c;
    txf_setup *setup = &scene->setup;
    double dx = c->frame.cell, dt = scene->dt;
    setup->viscosity = c->viscosity * dt / (dx * dx);
    setup->diffusivity = c->diffusivity * dt / (dx * dx);
    setup->smagorinsky = c->smagorinsky;
    setup->bgk = c->bgk;
    txf_frame_turn_to_lattice(&c->frame, c->acceleration, setup->acceleration);
    for (int axis = 0; axis < 3; axis++) {
        setup->cells[axis] = c->frame.cells[axis];
        setup->acceleration[axis] *= dt * dt / dx;
        for (int side = 0; side < 2; side++) {
            setup->faces[axis][side] = c->faces[axis][side];
            for (int i = 0; i < 3; i++) setup->faces[axis][side].velocity[i] /= scene->speed_unit;
        }
    }
    setup->voxelize = txf_geometry_is_empty(&c->geometry) ? NULL : voxelize;
    setup->geometry = &c->solids;
}

// Even a smooth wall has the roughness of its viscous layer, 0.11 nu / u*. Only the logarithm counts, so it
// will do to take u* as a fiftieth of the fastest speed.
static void set_up_walls(txf_scene *scene) {
    const txf_case *c = scene->c;
    double speed = expected_speed(c);
    if (!c->wall_law || speed == 0) return;
    double smooth = 0.11 * c->viscosity / (speed / 50);
    scene->setup.ground_roughness = (c->ground_roughness + smooth) / c->frame.cell;
    scene->setup.wall_roughness = (c->wall_roughness + smooth) / c->frame.cell;
}

static bool set_up_gusts(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    txf_setup *setup = &scene->setup;
    const txf_wind *wind = &c->wind;
    if (!wind->gusts) return true;
    txf_turbulence *layers = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *layers, error);
    for (int z = 0; layers && z < setup->cells[2]; z++) {
        layers[z] = txf_wind_turbulence(wind, (z + 0.5) * c->frame.cell);
        for (int axis = 0; axis < 3; axis++) layers[z].rms[axis] /= scene->speed_unit;
    }
    setup->gusts = layers;
    setup->gust_depth = wind->measured_turbulence ? wind->points[wind->point_count - 1].height / c->frame.cell
                                                  : setup->cells[2];
    setup->gust_seed = (uint64_t)wind->seed;
    return layers != NULL;
}

static bool set_up_wind(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    txf_setup *setup = &scene->setup;
    if (!c->wind.blows) return true;
    double *profile = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *profile, error);
    if (!profile) return false;
    for (int z = 0; z < setup->cells[2]; z++)
        profile[z] = txf_wind_speed(&c->wind, (z + 0.5) * c->frame.cell) / scene->speed_unit;
    setup->profile = profile;
    scene->reference_speed = txf_wind_speed(&c->wind, c->wind.at);

    int face = txf_max(txf_case_entry(c), 0);
    if (face)
        txf_case_warn(
            c, "x_min is no inflow, so the wind does not come from 'wind.from': it blows in through %c_%s",
            "xy"[face / 2], face % 2 ? "max" : "min");
    setup->heading[face / 2] = face % 2 ? -1 : 1;
    // Slowly enough for sound to cross the domain and come back.
    setup->ramp_steps =
        (int)(2 * txf_max(setup->cells[0], txf_max(setup->cells[1], setup->cells[2])) / (double)SOUND_SPEED);
    return true;
}

static bool set_up_probes(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    txf_stencil *probes = txf_pool_allocate(&c->pool, (size_t)c->probe_count, sizeof *probes, error);
    if (!probes) return false;
    for (int i = 0; i < c->probe_count; i++)
        if (!txf_place_point(c, &c->probes[i], &probes[i], (double[3]){0}, error)) return false;
    scene->setup.probes = probes;
    return true;
}

static int64_t steps_in(const txf_scene *scene, double time) {
    double steps = time / scene->dt;
    return (int64_t)fmax(fmin(ceil(steps - 1e-12 * fabs(steps)), 2 * MOST_STEPS), -2 * MOST_STEPS);
}

int64_t txf_scene_step_at(const txf_scene *scene, double time) {
    return scene->setup.spin_up_steps + steps_in(scene, time);
}

double txf_scene_time_at(const txf_scene *scene, int64_t step) {
    return (double)(step - scene->setup.spin_up_steps) * scene->dt;
}

// With no law of the wall the fluid sticks to it, and the profile beside it is linear.
double txf_scene_wall_factor(const txf_scene *scene, double height) {
    const txf_face *floor = &scene->c->faces[2][0];
    double cells = fmax(height / scene->c->frame.cell, 0), roughness = scene->setup.ground_roughness;
    if (cells >= 0.5 || floor->kind != TXF_WALL || txf_norm(floor->velocity) > 0) return 1;
    return roughness > 0 ? log1p(cells / roughness) / log1p(0.5 / roughness) : 2 * cells;
}

double txf_scene_series_bytes(const txf_scene *scene) {
    int64_t moments = (scene->steps - scene->setup.spin_up_steps) / scene->setup.probe_stride + 1;
    return (double)moments * scene->c->probe_count * SAMPLE_CHANNELS * sizeof(double);
}

static bool set_up_time(txf_scene *scene, txf_error *error) {
    const txf_case *c = scene->c;
    txf_setup *setup = &scene->setup;
    double speed = expected_speed(c);
    scene->dt = choose_time_step(c, speed);
    double length = c->spin_up + c->duration;
    if (length / scene->dt > MOST_STEPS)
        return txf_node_fail(
            txf_node_find(txf_node_find(c->tree, "time"), "duration"), error,
            "this takes %.2g steps of %.2g s; check it, the cell, the speeds and the viscosity",
            length / scene->dt, scene->dt);
    scene->speed_unit = c->frame.cell / scene->dt;
    scene->pressure_unit = c->density * scene->speed_unit * scene->speed_unit / 3;
    scene->force_unit = 3 * scene->pressure_unit * c->frame.cell * c->frame.cell;

    int stride = (int)fmax(fmin(longest_plume_step(c, speed) / scene->dt, LONGEST_PLUME_STRIDE), 1);
    setup->plume_stride = c->has_tracer ? stride : 0;
    // Samples fall on the plume's steps, when it has caught up with the flow.
    int beat = txf_max(setup->plume_stride, 1);
    setup->spin_up_steps = (steps_in(scene, c->spin_up) + beat - 1) / beat * beat;
    scene->steps = txf_scene_step_at(scene, c->duration);
    bool wants_means = c->write_fields || c->map_count || c->probe_count;
    setup->mean_stride = wants_means ? MEAN_STRIDE / beat * beat : 0;
    scene->checkpoint_stride = steps_in(scene, c->checkpoint_every);
    if (c->series_every > 0)
        scene->series_stride =
            (int64_t)fmin(fmax(round(c->series_every / scene->dt / beat), 1), MOST_STEPS) * beat;
    setup->mean_from = txf_scene_step_at(scene, c->average_from);
    setup->probe_stride = (int64_t)fmin(fmax(round(c->probe_every / scene->dt / beat), 1), MOST_STEPS) * beat;
    // A force takes a pass over the whole block, and a slow one with the law of the wall.
    int between_forces = c->wall_law ? 4 * MEAN_STRIDE : MEAN_STRIDE;
    if (!txf_geometry_is_empty(&c->geometry))
        setup->force_stride = setup->probe_stride * ((between_forces - 1) / setup->probe_stride + 1);
    for (int i = 0; i < TXF_RECORDS; i++)
        setup->records[i] = c->has_tracer && c->statistics[TXF_CONCENTRATION_RMS + i];
    setup->peak_window = (int64_t)fmin(round(c->peak_window / scene->dt / beat), MOST_STEPS) * beat;
    setup->threshold = c->threshold;
    return true;
}

txf_scene *txf_scene_outline(txf_case *c, txf_error *error) {
    txf_scene *scene = c ? txf_pool_allocate(&c->pool, 1, sizeof *scene, error) : NULL;
    if (scene) {
        scene->c = c;
        scene->setup.probe_count = c->probe_count;
    }
    if (scene && set_up_time(scene, error)) {
        set_up_fluid(scene);
        set_up_walls(scene);
        if (set_up_wind(scene, error) && set_up_gusts(scene, error)) return scene;
    }
    txf_case_destroy(c);
    return NULL;
}

bool txf_scene_voxelize(txf_scene *scene, txf_error *error) {
    txf_case *c = scene->c;
    c->solids = (txf_solids){.geometry = &c->geometry,
                             .frame = c->frame,
                             .blends = c->faces[0][0].kind == TXF_INFLOW,
                             .open_below = c->faces[2][0].kind != TXF_WALL};
    if (!txf_solids_build(&c->solids, error)) return false;
    scene->setup.ground = c->solids.ground;
    return true;
}

bool txf_scene_place_points(txf_scene *scene, txf_error *error) {
    return txf_scene_place_sources(scene, error) && set_up_probes(scene, error) &&
           txf_steering_add_all(scene, error);
}

txf_scene *txf_scene_create(txf_case *c, txf_error *error) {
    txf_scene *scene = txf_scene_outline(c, error);
    if (!scene || (txf_scene_voxelize(scene, error) && txf_scene_place_points(scene, error))) return scene;
    txf_scene_destroy(scene);
    return NULL;
}

void txf_scene_destroy(txf_scene *scene) {
    if (!scene) return;
    json_decref(scene->vent_numbers);
    json_decref(scene->first_orders);
    txf_case_destroy(scene->c); // the scene lives in its pool
}
