// The inflow profile of a case, in SI units: its mean speed and its turbulence at any height.
#pragma once

#include "core/solver/setup.h"

typedef enum txf_profile_kind { TXF_LOG_LAW, TXF_UNIFORM, TXF_MEASURED } txf_profile_kind;

typedef struct txf_profile_point {
    double height, speed;
    txf_turbulence turbulence;
} txf_profile_point;

typedef struct txf_wind {
    bool blows;
    txf_profile_kind profile;
    double speed, at; // the speed at that height; 0 leaves a measured profile as it is
    double from, roughness;
    txf_profile_point *points; // of a measured profile, sorted by height
    int point_count;
    bool measured_turbulence; // whether the points have it
    bool gusts;
    int seed;      // of the gusts
    double period; // after which they repeat, or 0
} txf_wind;

double txf_wind_speed(const txf_wind *wind, double height);

// As it was measured, or else that of a neutral surface layer over the wind's roughness.
txf_turbulence txf_wind_turbulence(const txf_wind *wind, double height);

// Turbulence with the proportions of a neutral surface layer, and that kinetic energy.
txf_turbulence txf_turbulence_with(double k);

// The roughness length of the log law fitted to a measured profile's lowest points; 0 if they do not rise.
double txf_wind_fit_roughness(const txf_wind *wind);

// The height of the first point of a measured profile that is above the ground.
double txf_wind_lowest(const txf_wind *wind);
