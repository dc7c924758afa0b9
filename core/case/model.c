#include "core/case/model.h"

#include "core/base/units.h"
#include <string.h>

#include "core/case/heat.h"
#include "core/geometry/porous.h"
#include "core/kernels/common/host.h"
#include "core/solver/series.h"

// The highest expected speed in lattice units, which sets the Mach number. The compressibility error grows
// with its square. But numerical dissipation is per step, so a large-eddy simulation takes longer steps.
static const double MAX_LATTICE_SPEED = 0.1, MAX_LATTICE_SPEED_LES = 0.15;

// Speed-up factors of the flow over the inflow profile: anywhere, and around the roofs.
static const double SPEED_UP = 1.25, SPEED_UP_AT_ROOFS = 1.6;

// The depth of the atmosphere's turbulent layer, in m. It gives the gusts the integral length of EN 1991-1-4:
// about 200 m at a height of 100 m.
static const double BOUNDARY_LAYER = 600;

static const double MAX_STEPS = 1e12;

// Flow steps between samples of the means, in which the wind at the top of the domain moves about a cell.
enum { MEAN_STRIDE = 16, MAX_PLUME_STRIDE = 4 };

// The speed that a body force alone would give: the peak of Poiseuille flow, or free fall if that is less.
static double forced_speed(const txf_case *c) {
    double gap = INFINITY, longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double length = c->frame.cells[axis] * c->frame.cell;
        int walls = (c->boundaries[axis][0].kind == TXF_WALL) + (c->boundaries[axis][1].kind == TXF_WALL);
        if (walls) gap = fmin(gap, 2 * length / walls); // with one wall, it is half a channel
        longest = fmax(longest, length);
    }
    if (!txf_geometry_is_empty(&c->geometry)) gap = fmin(gap, 2 * longest);
    return txf_norm(c->acceleration) * fmin(gap * gap / (8 * c->viscosity), c->spin_up + c->duration);
}

static double expected_speed(const txf_case *c) {
    double fastest = 0;
    for (int z = 0; c->wind.blows && z < c->frame.cells[2]; z++) {
        bool in_canopy = z * c->frame.cell < c->geometry.tallest + c->geometry.terrain.relief;
        double factor = in_canopy ? SPEED_UP_AT_ROOFS : SPEED_UP;
        fastest = fmax(fastest, factor * txf_wind_speed(&c->wind, (z + 0.5) * c->frame.cell));
    }
    for (int i = 0; i < 6; i++) fastest = fmax(fastest, txf_norm(c->boundaries[i / 2][i % 2].velocity));
    return hypot(fastest, txf_buoyant_speed(c)) + forced_speed(c);
}

// The stability limit of the tracer's time step, in s. CFL condition: the flux limiter can double a cell's
// outflow. Diffusion gives checkerboard oscillations beyond dx^2 / 12 D.
static double max_plume_step(const txf_case *c, double speed) {
    double dx = c->frame.cell, diffusivity = c->has_heat ? c->thermal_diffusivity : 0;
    for (int i = 0; i < c->gas_count; i++) diffusivity = fmax(diffusivity, c->gases[i].diffusivity);
    return 1 / (2.2 * speed / dx + 12 * diffusivity / (dx * dx));
}

static double choose_time_step(const txf_case *c, double speed) {
    double dx = c->frame.cell;
    double fastest = c->wind.blows && c->has_wall_model ? MAX_LATTICE_SPEED_LES : MAX_LATTICE_SPEED;
    // The second keeps tau at most 1. At 1 the stress tells nothing of the strain rate, which nested levels
    // need.
    double dt = fmin(fastest * dx / speed, dx * dx / ((c->nest.count ? 10 : 6) * c->viscosity));
    if (c->has_tracer || c->has_heat) dt = fmin(dt, max_plume_step(c, speed));
    if (speed == 0) dt = fmin(dt, c->duration / 100);
    // Whole seconds, or a whole number of steps per second, so that round times fall on steps.
    return dt >= 1 ? floor(dt) : 1 / ceil(1 / dt - 1e-9);
}

static bool voxelize(const void *solids, txf_box box, uint8_t *solid, txf_error *error) {
    return txf_solids_read(solids, box, solid, error);
}

static bool read_drag(const void *solids, txf_box box, float *drag, txf_error *error) {
    return txf_porous_drag(solids, box, drag, error);
}

txf_frame txf_model_frame(const txf_model *model, const txf_setup *setup) {
    int number = setup->level.number;
    txf_box extent;
    for (int axis = 0; axis < 3; axis++) {
        extent.lo[axis] = setup->level.origin[axis] << number;
        extent.hi[axis] = extent.lo[axis] + (setup->cells[axis] << number);
    }
    return txf_frame_part(&model->c->frame, extent, 1 << number);
}

static double cell_of(const txf_model *model, const txf_setup *setup) {
    return ldexp(model->c->frame.cell, setup->level.number);
}
static double step_of(const txf_model *model, const txf_setup *setup) {
    return ldexp(model->dt, setup->level.number);
}

static void set_up_fluid(const txf_model *model, txf_setup *setup) {
    const txf_case *c = model->c;
    double dx = cell_of(model, setup), dt = step_of(model, setup);
    setup->viscosity = c->viscosity * dt / (dx * dx);
    setup->smagorinsky = c->smagorinsky;
    setup->bgk = c->bgk;
    txf_frame_turn_to_lattice(&c->frame, c->acceleration, setup->acceleration);
    for (int axis = 0; axis < 3; axis++) {
        setup->acceleration[axis] *= dt * dt / dx;
        for (int side = 0; side < 2; side++) {
            txf_boundary *face = &setup->boundaries[axis][side];
            *face = setup->level.has_interface[axis][side] ? (txf_boundary){.kind = TXF_INTERFACE}
                                                           : c->boundaries[axis][side];
            for (int i = 0; i < 3; i++) face->velocity[i] /= model->speed_unit;
        }
    }
    setup->voxelize = txf_geometry_is_empty(&c->geometry) ? NULL : voxelize;
    setup->geometry = &c->solids[setup->level.number];
    txf_frame frame = txf_model_frame(model, setup);
    setup->read_drag = read_drag;
    setup->drag_cells = txf_porous_cells(&c->geometry, &frame);
}

static void set_up_scalars(const txf_model *model, txf_setup *setup) {
    const txf_case *c = model->c;
    double dx = cell_of(model, setup), dt = step_of(model, setup), acceleration = dt * dt / dx;
    setup->further_gases = c->gas_count - 1;
    setup->has_heat = c->has_heat;
    setup->gravity = txf_case_is_buoyant(c) ? TXF_GRAVITY * acceleration : 0;
    for (int i = 0; i < c->gas_count; i++) {
        const txf_gas *gas = &c->gases[i];
        // A toxic load is counted in minutes, and so 1 ppm for 60 s gives 1.
        double toxic_unit =
            gas->toxic_exponent > 0 ? 1e-6 * txf_gas_density(c, i) * pow(60, 1 / gas->toxic_exponent) : 0;
        setup->scalars[i] = (txf_scalar){gas->diffusivity * dt / (dx * dx),
                                         txf_gas_buoyancy(c, i) * acceleration,
                                         0,
                                         gas->threshold,
                                         gas->toxic_exponent,
                                         toxic_unit};
    }
    if (!c->has_heat) return;
    setup->scalars[c->gas_count] =
        (txf_scalar){c->thermal_diffusivity * dt / (dx * dx), setup->gravity / c->temperature,
                     c->temperature - TXF_ZERO_CELSIUS, .threshold = 1};
    for (int i = 0; i < TXF_SURFACES; i++) {
        txf_surface_heat *surface = &setup->surfaces[i];
        *surface = txf_surface_heat_of(c, i, dx);
        surface->conductance /= model->speed_unit;
        if (!surface->is_fixed) surface->value /= model->speed_unit;
    }
}

// Roughness lengths for the wall model. Even a smooth wall has that of its viscous sublayer, 0.11 nu / u*.
// Only the logarithm counts, so it will do to take u* as a fiftieth of the highest speed.
static void set_up_walls(const txf_model *model, txf_setup *setup) {
    const txf_case *c = model->c;
    double speed = expected_speed(c);
    if (!c->has_wall_model || speed == 0) return;
    double smooth = 0.11 * c->viscosity / (speed / 50);
    setup->ground_roughness = (c->ground_roughness + smooth) / cell_of(model, setup);
    setup->wall_roughness = (c->wall_roughness + smooth) / cell_of(model, setup);
}

static bool set_up_gusts(const txf_model *model, txf_setup *setup, txf_error *error) {
    txf_case *c = model->c;
    const txf_wind *wind = &c->wind;
    if (!wind->gusts) return true;
    double dx = cell_of(model, setup);
    txf_turbulence *layers = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *layers, error);
    for (int z = 0; layers && z < setup->cells[2]; z++) {
        layers[z] = txf_wind_turbulence(wind, (z + 0.5) * dx);
        for (int axis = 0; axis < 3; axis++) layers[z].rms[axis] /= model->speed_unit;
    }
    setup->gusts = layers;
    setup->gust_depth =
        (wind->measured_turbulence ? wind->points[wind->point_count - 1].height : BOUNDARY_LAYER) / dx;
    setup->gust_seed = (uint64_t)wind->seed;
    setup->gust_period = wind->period / step_of(model, setup);
    return layers != NULL;
}

static bool set_up_wind(txf_model *model, txf_setup *setup, txf_error *error) {
    txf_case *c = model->c;
    if (!c->wind.blows) return true;
    double *profile = txf_pool_allocate(&c->pool, (size_t)setup->cells[2], sizeof *profile, error);
    if (!profile) return false;
    for (int z = 0; z < setup->cells[2]; z++)
        profile[z] = txf_wind_speed(&c->wind, (z + 0.5) * cell_of(model, setup)) / model->speed_unit;
    setup->profile = profile;
    model->reference_speed = txf_wind_speed(&c->wind, c->wind.at);

    int face = txf_max(txf_case_inflow_face(c), 0);
    if (face && !setup->coarser)
        txf_case_warn(
            c, "x_min is no inflow, so the wind does not come from 'wind.from': it blows in through %c_%s",
            "xy"[face / 2], face % 2 ? "max" : "min");
    setup->heading[face / 2] = face % 2 ? -1 : 1;

    // Ramp the wind up over the time that sound takes to cross the domain and come back.
    const int *n = c->frame.cells;
    setup->ramp_steps =
        (int)(2 * txf_max(n[0], txf_max(n[1], n[2])) / (double)SOUND_SPEED) >> setup->level.number;
    return true;
}

// The nearest positive multiple of `period` steps to an interval in seconds.
static int64_t stride_for(const txf_model *model, double interval, int period) {
    return (int64_t)fmin(fmax(round(interval / model->dt / period), 1), MAX_STEPS) * period;
}

static int64_t steps_in(const txf_model *model, double time) {
    double steps = time / model->dt;
    return (int64_t)fmax(fmin(ceil(steps - 1e-12 * fabs(steps)), 2 * MAX_STEPS), -2 * MAX_STEPS);
}

int64_t txf_model_step_at(const txf_model *model, double time) {
    return model->setup.spin_up_steps + steps_in(model, time);
}

// The steps in which every level takes a step of the tracer.
static int cycle_of(const txf_model *model) {
    return txf_max(model->setup.plume_stride, 1) << model->c->nest.count;
}

static int64_t rounded_up(int64_t step, int cycle) { return (step + cycle - 1) / cycle * cycle; }

int64_t txf_model_synchronised(const txf_model *model, int64_t step) {
    return model->c->nest.count && step > 0 ? rounded_up(step, cycle_of(model)) : step;
}

double txf_model_time_at(const txf_model *model, int64_t step) {
    return (double)(step - model->setup.spin_up_steps) * model->dt;
}

txf_setup *txf_model_level(const txf_model *model, int level) {
    txf_setup *setup = (txf_setup *)&model->setup;
    while (level-- > 0) setup = setup->coarser;
    return setup;
}

double txf_model_rate(const txf_model *model, int level, double rate) {
    return ldexp(rate * model->dt / pow(model->c->frame.cell, 3), -2 * level);
}

// Without the wall model the wall is no-slip, and the profile beside it is linear.
double txf_model_wall_factor(const txf_model *model, int level, double height) {
    const txf_boundary *floor = &model->c->boundaries[2][0];
    const txf_setup *setup = txf_model_level(model, level);
    double cells = fmax(height / cell_of(model, setup), 0), roughness = setup->ground_roughness;
    if (cells >= 0.5 || floor->kind != TXF_WALL || txf_norm(floor->velocity) > 0) return 1;
    return roughness > 0 ? log1p(cells / roughness) / log1p(0.5 / roughness) : 2 * cells;
}

double txf_model_series_bytes(const txf_model *model) {
    int64_t samples = (model->steps - model->setup.spin_up_steps) / model->setup.probe_stride + 1;
    return (double)samples * (double)txf_probes_width(&model->setup) * sizeof(double);
}

static bool set_up_time(txf_model *model, txf_error *error) {
    const txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    double speed = expected_speed(c);
    model->dt = choose_time_step(c, speed);
    double steps = (c->spin_up + c->duration) / model->dt;
    if (steps > MAX_STEPS)
        return txf_node_fail(
            txf_node_find(txf_node_find(c->tree, "time"), "duration"), error,
            "this takes %.2g steps of %.2g s; check it, the cell, the speeds and the viscosity", steps,
            model->dt);
    model->speed_unit = c->frame.cell / model->dt;
    model->pressure_unit = c->density * model->speed_unit * model->speed_unit / 3;
    model->force_unit = 3 * model->pressure_unit * c->frame.cell * c->frame.cell;

    int stride = (int)fmax(fmin(max_plume_step(c, speed) / model->dt, MAX_PLUME_STRIDE), 1);
    setup->plume_stride = c->has_tracer || c->has_heat ? stride : 0;
    // Samples fall on the tracer's steps, when it has caught up with the flow.
    int period = txf_max(setup->plume_stride, 1);
    setup->spin_up_steps = rounded_up(steps_in(model, c->spin_up), cycle_of(model));
    if (c->nest.count) setup->idle_steps = steps_in(model, c->coarse_spin_up) / 2 * 2;
    model->steps = txf_model_synchronised(model, txf_model_step_at(model, c->duration));
    bool wants_means = c->write_fields || c->map_count || c->probe_count || c->pressure_output;
    int coupled = c->nest.count ? 2 * period : period; // only then is a level's overlap valid
    setup->mean_stride = wants_means ? MEAN_STRIDE / coupled * coupled : 0;
    model->checkpoint_stride = steps_in(model, c->checkpoint_every);
    if (c->series_every > 0) model->series_stride = stride_for(model, c->series_every, cycle_of(model));
    setup->mean_from = txf_model_step_at(model, c->average_from);
    setup->probe_stride = stride_for(model, c->probe_every, period);
    // A force takes a reduction over every level, and a slow one with the wall model.
    int between_forces = (c->has_wall_model ? 4 : 1) * MEAN_STRIDE * (c->nest.count + 1);
    if (!txf_geometry_is_empty(&c->geometry))
        setup->force_stride = setup->probe_stride * ((between_forces - 1) / setup->probe_stride + 1);
    // Interfaces excite a staggered mode of period two, which an odd stride averages out of the force.
    if (c->nest.count && setup->force_stride) setup->force_stride |= 1;
    for (txf_statistic s = 0; s < TXF_STATISTICS; s++)
        setup->statistics[s] =
            c->statistics[s] && txf_statistics[s].kernel && (c->has_tracer || !txf_statistics[s].of_tracer);
    return true;
}

// The strides stay the same in each level's own steps. In a coarse spin-up a level starts after two thirds of
// the time at which the finer one does.
static txf_setup coarser_times(const txf_setup *finer, bool is_last) {
    int64_t finer_starts = finer->idle_steps / 2, starts = 2 * (finer_starts / 3); // even, as a coupling is
    txf_setup setup = {.spin_up_steps = finer->spin_up_steps / 2,
                       .idle_steps = is_last ? 0 : starts,
                       .stand_in_steps = finer_starts,
                       .plume_stride = finer->plume_stride,
                       .mean_from = (finer->mean_from + 1) / 2,
                       .mean_stride = finer->mean_stride};
    memcpy(setup.statistics, finer->statistics, sizeof setup.statistics);
    return setup;
}

static bool set_up_levels(txf_model *model, txf_error *error) {
    txf_case *c = model->c;
    txf_setup *setup = &model->setup;
    for (int number = 0; setup; number++, setup = setup->coarser) {
        setup->level = txf_nest_level(&c->nest, c->frame.cells, number, setup->cells);
        if (number < c->nest.count) setup->coarser = txf_pool_allocate(&c->pool, 1, sizeof *setup, error);
        if (setup->coarser) *setup->coarser = coarser_times(setup, number + 1 == c->nest.count);
        int period = txf_max(setup->plume_stride, 1);
        setup->peak_window =
            (int64_t)fmin(round(c->peak_window / step_of(model, setup) / period), MAX_STEPS) * period;
        set_up_fluid(model, setup);
        set_up_scalars(model, setup);
        set_up_walls(model, setup);
        if (error->status || !set_up_wind(model, setup, error) || !set_up_gusts(model, setup, error))
            return false;
    }
    return true;
}

txf_model *txf_model_outline(txf_case *c, txf_error *error) {
    txf_model *model = c ? txf_pool_allocate(&c->pool, 1, sizeof *model, error) : NULL;
    if (model) *model = (txf_model){.c = c, .setup.probe_count = c->probe_count};
    if (model && set_up_time(model, error) && set_up_levels(model, error)) return model;
    txf_case_destroy(c);
    return NULL;
}

void txf_model_destroy(txf_model *model) {
    if (!model) return;
    json_decref(model->source_indices);
    json_decref(model->first_events);
    txf_case_destroy(model->c); // the model lives in its pool
}
