#include "core/case/wind.h"

#include <math.h>

static const double SURFACE_LAYER[] = {TXF_SIGMA_U, TXF_SIGMA_V, TXF_SIGMA_W};

static double log_law(const txf_wind *wind, double height) { return log1p(height / wind->roughness); }

// Linear between the points, and constant above the last. Under the first the speed follows the log law.
static txf_profile_point measured_at(const txf_wind *wind, double height) {
    txf_profile_point at = wind->points[0];
    if (height < at.height) at.speed *= log_law(wind, height) / log_law(wind, at.height);
    for (const txf_profile_point *above = wind->points + 1;
         above < wind->points + wind->point_count && height > at.height; above++) {
        double t = height < above->height ? (height - at.height) / (above->height - at.height) : 1;
        at.height = above->height;
        at.speed += t * (above->speed - at.speed);
        for (int axis = 0; axis < 3; axis++)
            at.turbulence.rms[axis] += t * (above->turbulence.rms[axis] - at.turbulence.rms[axis]);
    }
    return at;
}

// The profile's shape, not yet scaled to the wind's speed.
static double shape_at(const txf_wind *wind, double height) {
    if (wind->profile == TXF_UNIFORM) return 1;
    return wind->profile == TXF_LOG_LAW ? log_law(wind, height) : measured_at(wind, height).speed;
}

static double scale_of(const txf_wind *wind) {
    return wind->speed > 0 ? wind->speed / shape_at(wind, wind->at) : 1;
}

double txf_wind_speed(const txf_wind *wind, double height) { return scale_of(wind) * shape_at(wind, height); }

static txf_turbulence scaled(const double rms[3], double factor) {
    return (txf_turbulence){{factor * rms[0], factor * rms[1], factor * rms[2]}};
}

txf_turbulence txf_wind_turbulence(const txf_wind *wind, double height) {
    if (wind->measured_turbulence) return scaled(measured_at(wind, height).turbulence.rms, scale_of(wind));
    return scaled(SURFACE_LAYER, TXF_KARMAN * txf_wind_speed(wind, wind->at) / log_law(wind, wind->at));
}

txf_turbulence txf_turbulence_with(double k) {
    const double *rms = SURFACE_LAYER;
    return scaled(rms, sqrt(2 * k / (rms[0] * rms[0] + rms[1] * rms[1] + rms[2] * rms[2])));
}

double txf_wind_lowest(const txf_wind *wind) {
    return wind->points[wind->points[0].height == 0 && wind->point_count > 1].height;
}

// Least squares of the speed on the logarithm of the height, over the lowest decade.
double txf_wind_fit_roughness(const txf_wind *wind) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, lowest = txf_wind_lowest(wind);
    for (const txf_profile_point *p = wind->points; p < wind->points + wind->point_count; p++) {
        if (p->height == 0 || (p->height > 10 * lowest && n >= 2)) continue;
        n++;
        x += log(p->height);
        y += p->speed;
        xx += log(p->height) * log(p->height);
        xy += log(p->height) * p->speed;
    }
    double slope = (n * xy - x * y) / (n * xx - x * x);
    return n >= 2 && slope > 0 ? exp((x - y / slope) / n) : 0;
}
