#include "core/case/model.h"

#include <math.h>

#include "core/kernels/common/host.h"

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

static void set_up_fluid(txf_model *model) {
    const txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    double dx = c->frame.cell, dt = model->dt;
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
            for (int i = 0; i < 3; i++) setup->faces[axis][side].velocity[i] /= model->speed_unit;
        }
    }
    setup->voxelize = txf_geometry_is_empty(&c->geometry) ? NULL : voxelize;
    setup->geometry = &c->solids;
}

// Even a smooth wall has the roughness of its viscous layer, 0.11 nu / u*. Only the logarithm counts, so it
// will do to take u* as a fiftieth of the fastest speed.
static void set_up_walls(txf_model *model) {
    const txf_case *c = model->c;
    double speed = expected_speed(c);
    if (!c->wall_law || speed == 0) return;
    double smooth = 0.11 * c->viscosity / (speed / 50);
    model->setup.ground_roughness = (c->ground_roughness + smooth) / c->frame.cell;
    model->setup.wall_roughness = (c->wall_roughness + smooth) / c->frame.cell;
}

static bool set_up_gusts(txf_model *model, txf_error *error) {
    txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    const txf_wind *wind = &c->wind;
    if (!wind->gusts) return true;
    txf_turbulence *layers = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *layers, error);
    for (int z = 0; layers && z < setup->cells[2]; z++) {
        layers[z] = txf_wind_turbulence(wind, (z + 0.5) * c->frame.cell);
        for (int axis = 0; axis < 3; axis++) layers[z].rms[axis] /= model->speed_unit;
    }
    setup->gusts = layers;
    setup->gust_depth = wind->measured_turbulence ? wind->points[wind->point_count - 1].height / c->frame.cell
                                                  : setup->cells[2];
    setup->gust_seed = (uint64_t)wind->seed;
    return layers != NULL;
}

static bool set_up_wind(txf_model *model, txf_error *error) {
    txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    if (!c->wind.blows) return true;
    double *profile = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *profile, error);
    if (!profile) return false;
    for (int z = 0; z < setup->cells[2]; z++)
        profile[z] = txf_wind_speed(&c->wind, (z + 0.5) * c->frame.cell) / model->speed_unit;
    setup->profile = profile;
    model->reference_speed = txf_wind_speed(&c->wind, c->wind.at);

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

static int64_t steps_in(const txf_model *model, double time) {
    double steps = time / model->dt;
    return (int64_t)fmax(fmin(ceil(steps - 1e-12 * fabs(steps)), 2 * MOST_STEPS), -2 * MOST_STEPS);
}

int64_t txf_model_step_at(const txf_model *model, double time) {
    return model->setup.spin_up_steps + steps_in(model, time);
}

double txf_model_time_at(const txf_model *model, int64_t step) {
    return (double)(step - model->setup.spin_up_steps) * model->dt;
}

// With no law of the wall the fluid sticks to it, and the profile beside it is linear.
double txf_model_wall_factor(const txf_model *model, double height) {
    const txf_face *floor = &model->c->faces[2][0];
    double cells = fmax(height / model->c->frame.cell, 0), roughness = model->setup.ground_roughness;
    if (cells >= 0.5 || floor->kind != TXF_WALL || txf_norm(floor->velocity) > 0) return 1;
    return roughness > 0 ? log1p(cells / roughness) / log1p(0.5 / roughness) : 2 * cells;
}

double txf_model_series_bytes(const txf_model *model) {
    int64_t moments = (model->steps - model->setup.spin_up_steps) / model->setup.probe_stride + 1;
    return (double)moments * model->c->probe_count * SAMPLE_CHANNELS * sizeof(double);
}

static bool set_up_time(txf_model *model, txf_error *error) {
    const txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    double speed = expected_speed(c);
    model->dt = choose_time_step(c, speed);
    double length = c->spin_up + c->duration;
    if (length / model->dt > MOST_STEPS)
        return txf_node_fail(
            txf_node_find(txf_node_find(c->tree, "time"), "duration"), error,
            "this takes %.2g steps of %.2g s; check it, the cell, the speeds and the viscosity",
            length / model->dt, model->dt);
    model->speed_unit = c->frame.cell / model->dt;
    model->pressure_unit = c->density * model->speed_unit * model->speed_unit / 3;
    model->force_unit = 3 * model->pressure_unit * c->frame.cell * c->frame.cell;

    int stride = (int)fmax(fmin(longest_plume_step(c, speed) / model->dt, LONGEST_PLUME_STRIDE), 1);
    setup->plume_stride = c->has_tracer ? stride : 0;
    // Samples fall on the plume's steps, when it has caught up with the flow.
    int beat = txf_max(setup->plume_stride, 1);
    setup->spin_up_steps = (steps_in(model, c->spin_up) + beat - 1) / beat * beat;
    model->steps = txf_model_step_at(model, c->duration);
    bool wants_means = c->write_fields || c->map_count || c->probe_count;
    setup->mean_stride = wants_means ? MEAN_STRIDE / beat * beat : 0;
    model->checkpoint_stride = steps_in(model, c->checkpoint_every);
    if (c->series_every > 0)
        model->series_stride =
            (int64_t)fmin(fmax(round(c->series_every / model->dt / beat), 1), MOST_STEPS) * beat;
    setup->mean_from = txf_model_step_at(model, c->average_from);
    setup->probe_stride = (int64_t)fmin(fmax(round(c->probe_every / model->dt / beat), 1), MOST_STEPS) * beat;
    // A force takes a pass over the whole block, and a slow one with the law of the wall.
    int between_forces = c->wall_law ? 4 * MEAN_STRIDE : MEAN_STRIDE;
    if (!txf_geometry_is_empty(&c->geometry))
        setup->force_stride = setup->probe_stride * ((between_forces - 1) / setup->probe_stride + 1);
    for (txf_statistic s = 0; s < TXF_STATISTICS; s++)
        setup->statistics[s] =
            c->statistics[s] && txf_statistics[s].kernel && (c->has_tracer || !txf_statistics[s].of_tracer);
    setup->peak_window = (int64_t)fmin(round(c->peak_window / model->dt / beat), MOST_STEPS) * beat;
    setup->threshold = c->threshold;
    return true;
}

txf_model *txf_model_outline(txf_case *c, txf_error *error) {
    txf_model *model = c ? txf_pool_allocate(&c->pool, 1, sizeof *model, error) : NULL;
    if (model) {
        model->c = c;
        model->setup.probe_count = c->probe_count;
    }
    if (model && set_up_time(model, error)) {
        set_up_fluid(model);
        set_up_walls(model);
        if (set_up_wind(model, error) && set_up_gusts(model, error)) return model;
    }
    txf_case_destroy(c);
    return NULL;
}

void txf_model_destroy(txf_model *model) {
    if (!model) return;
    json_decref(model->source_numbers);
    json_decref(model->first_events);
    txf_case_destroy(model->c); // the scene lives in its pool
}
