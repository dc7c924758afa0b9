#include "core/case/heat.h"

static const double HEAT_CAPACITY = 1005; // of air, in J/(kg K)

// The upward acceleration of air that is 1 K warmer.
static double per_kelvin(const txf_case *c) { return TXF_GRAVITY / c->temperature; }

double txf_gas_density(const txf_case *c, int gas) {
    return c->gases[gas].molar_mass > 0 ? c->density * c->gases[gas].molar_mass / TXF_AIR_MOLAR_MASS
                                        : c->density;
}

double txf_gas_buoyancy(const txf_case *c, int gas) {
    return c->gases[gas].is_passive ? 0 : TXF_GRAVITY * (1 / txf_gas_density(c, gas) - 1 / c->density);
}

// The volume that leaves a stack in a second, once it has cooled to the air's temperature.
static double cooled_flow(const txf_case *c, const struct txf_exit *exit) {
    return exit->speed > 0
               ? M_PI_4 * exit->diameter * exit->diameter * exit->speed * c->temperature / exit->temperature
               : 0;
}

double txf_source_heat(const txf_case *c, const txf_case_source *source) {
    return source->heat / (c->density * HEAT_CAPACITY) +
           cooled_flow(c, &source->exit) * (source->exit.temperature - c->temperature);
}

// A mole of any gas is taken to hold as much heat as one of air.
double txf_source_warmth(const txf_case *c, const txf_case_source *source) {
    return source->temperature > 0 ? (source->temperature - c->temperature) / txf_gas_density(c, source->gas)
                                   : 0;
}

double txf_source_thrust(const txf_case *c, const txf_case_source *source) {
    return cooled_flow(c, &source->exit) * source->exit.speed;
}

static double buoyancy_per_kg(const txf_case *c, const txf_case_source *source) {
    return txf_gas_buoyancy(c, source->gas) + per_kelvin(c) * txf_source_warmth(c, source);
}

static double buoyancy_flux(const txf_case *c, const txf_case_source *source) {
    return buoyancy_per_kg(c, source) * source->rate + per_kelvin(c) * txf_source_heat(c, source);
}

// A bent-over plume's radius grows by this much of its rise (Briggs 1984).
static const double ENTRAINMENT = 0.6;

double txf_plume_diameter(const txf_case_source *source, double rise) {
    return source->exit.diameter + 2 * ENTRAINMENT * rise;
}

// The RMS of the horizontal speed. Near the ground, gusts bend a plume as much as the mean wind does.
static double bending_wind(const txf_wind *wind, double height) {
    if (!wind->blows) return 0;
    txf_turbulence gusts = wind->gusts ? txf_wind_turbulence(wind, height) : (txf_turbulence){0};
    return txf_norm((double[]){txf_wind_speed(wind, height), gusts.rms[0], gusts.rms[1]});
}

// On the lattice a plume is three cells across from the start, the least in which its pair of vortices can
// turn. So it starts at the height where the real one is as wide, unless it would not get there within twice
// that width downwind.
txf_plume_start txf_plume_start_of(const txf_case *c, const txf_case_source *source, double cell,
                                   double ceiling) {
    static const double CELLS_ACROSS = 3;
    double width = CELLS_ACROSS * cell,
           as_wide = fmax(0.5 * (width - source->exit.diameter) / ENTRAINMENT, 0),
           wind = fmax(bending_wind(&c->wind, source->points->position[2] + 0.5 * as_wide), 0.1);
    // After a time t, the cube of the rise is a t + b t^2. A weak jet entrains more (Briggs 1975).
    double jet_entrainment = 1.0 / 3 + wind / source->exit.speed,
           a = 3 * txf_source_thrust(c, source) / (M_PI * wind * pow(jet_entrainment, 2)),
           b = 1.5 * buoyancy_flux(c, source) / (M_PI * wind * pow(ENTRAINMENT, 2)),
           latest = 2 * width / wind;
    double cube = fmin(pow(fmin(as_wide, ceiling), 3), (a + b * latest) * latest);
    if (cube <= 0) return (txf_plume_start){0};
    return (txf_plume_start){cbrt(cube), 2 * cube / (a + sqrt(fmax(a * a + 4 * b * cube, 0)))};
}

double txf_puff_side(const txf_case *c, const txf_case_source *source) {
    return buoyancy_per_kg(c, source) != 0 ? cbrt(source->puff / txf_gas_density(c, source->gas)) : 0;
}

// Conduction across half a cell. Where the cells do not resolve it, free convection carries more: Nu = 0.14
// Ra^(1/3), in which the length cancels.
txf_surface_heat txf_surface_heat_of(const txf_case *c, int surface, double cell) {
    const txf_heating *given = &c->surfaces[surface];
    if (given->temperature == 0)
        return (txf_surface_heat){.value = given->flux / (c->density * HEAT_CAPACITY)};
    double difference = given->temperature - c->temperature, alpha = c->thermal_diffusivity,
           convection = 0.14 * cbrt(per_kelvin(c) * fabs(difference) * alpha * alpha / c->viscosity);
    return (txf_surface_heat){true, difference, fmax(2 * alpha / cell, c->smagorinsky > 0 ? convection : 0)};
}

bool txf_case_is_buoyant(const txf_case *c) {
    bool is_buoyant = c->has_heat;
    for (int i = 0; i < c->gas_count; i++) is_buoyant |= txf_gas_buoyancy(c, i) != 0;
    for (int i = 0; i < c->source_count; i++) is_buoyant |= c->sources[i].exit.speed > 0;
    return is_buoyant;
}

// ---- Speeds, by dimensional analysis

// Of a plume in still air, near a source of that width and flux of buoyancy.
static double plume_speed(double flux, double width) { return 2.5 * cbrt(fabs(flux) / width); }

static double speed_of_source(const txf_case *c, const txf_case_source *source) {
    double sides[3],
        least = fmax(c->frame.cell, source->spread == TXF_AT_POINT ? txf_puff_side(c, source) : 0);
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = fmax(source->spread == TXF_IN_BOX
                               ? source->points[1].position[axis] - source->points->position[axis]
                               : 0,
                           least);
    if (source->spread == TXF_ALONG_LINE) sides[0] = fmax(txf_line_length(source), least);
    double area = fmax(sides[0] * sides[1], M_PI_4 * pow(source->exit.diameter, 2)),
           flux = buoyancy_flux(c, source);
    // A cloud falls or rises through its own height, and a jet gives its momentum to the air that passes it.
    double cloud = 1.5 * sqrt(fabs(buoyancy_per_kg(c, source)) * source->puff / area),
           jet = 1.5 * sqrt(txf_source_thrust(c, source) / area);
    return fmax(cloud, hypot(jet, plume_speed(flux, sqrt(area))));
}

double txf_buoyant_speed(const txf_case *c) {
    if (!txf_case_is_buoyant(c)) return 0;
    double fastest = 0, height = c->frame.cells[2] * c->frame.cell;
    for (int i = 0; i < TXF_SURFACES; i++) {
        txf_surface_heat surface = txf_surface_heat_of(c, i, c->frame.cell);
        double scale = per_kelvin(c) * fabs(surface.value) * height;
        fastest = fmax(fastest, surface.is_fixed ? 0.75 * sqrt(scale) : 2.5 * cbrt(scale));
    }
    for (int i = 0; i < c->source_count; i++) fastest = fmax(fastest, speed_of_source(c, &c->sources[i]));
    for (int i = 0; i < c->event_count; i++) {
        if (!c->events[i].source.name) continue;
        txf_case_source steered = txf_steered_source(c, &c->events[i]);
        fastest = fmax(fastest, speed_of_source(c, &steered));
    }
    return fastest;
}
