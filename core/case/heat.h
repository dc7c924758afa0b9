// The physics of warm air and of dense and light gases, in SI units: what a case's sources and surfaces
// amount to.
#pragma once

#include "core/case/case.h"

#define TXF_GRAVITY 9.81
#define TXF_AIR_MOLAR_MASS 0.02896

// The concentration of the pure gas, at the air's temperature and pressure.
double txf_gas_density(const txf_case *c, int gas);

// The upward acceleration of the air for each kg/m3 of a gas.
double txf_gas_buoyancy(const txf_case *c, int gas);

// What a source adds of the temperature times the volume: in a second, and with each kg of its gas.
double txf_source_heat(const txf_case *c, const txf_case_source *source);
double txf_source_warmth(const txf_case *c, const txf_case_source *source);

// A stack's flux of momentum, over the air's density.
double txf_source_thrust(const txf_case *c, const txf_case_source *source);

// A stack's plume is at first too narrow for cells of that size to carry it. This is how far it rises
// meanwhile, up to `ceiling` above the mouth, and how long that takes.
typedef struct txf_plume_start {
    double rise, time;
} txf_plume_start;

txf_plume_start txf_plume_start_of(const txf_case *c, const txf_case_source *source, double cell,
                                   double ceiling);
double txf_plume_diameter(const txf_case_source *source, double rise); // at that height above its mouth

// The side of the cube that a buoyant puff fills as a pure gas; 0 for other sources.
double txf_puff_side(const txf_case *c, const txf_case_source *source);

// With temperatures as differences from the air's, and fluxes in K m/s, for cells of that size.
txf_surface_heat txf_surface_heat_of(const txf_case *c, int surface, double cell);

// Whether a scalar or a jet acts on the flow.
bool txf_case_is_buoyant(const txf_case *c);

// An estimate of the greatest speed that those can give.
double txf_buoyant_speed(const txf_case *c);
