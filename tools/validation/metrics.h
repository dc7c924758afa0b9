// Standard metrics of model evaluation (VDI 3783/9; Chang and Hanna 2004).
#pragma once

#include "tools/validation/study.h"

double txf_worst_error(const txf_pairs *pairs);
double txf_worst_relative_error(const txf_pairs *pairs);

// The fraction within 25% of the known value, or within `allowance` of it.
double txf_hit_rate(const txf_pairs *pairs, double allowance);

// FAC2: the fraction within a factor of two.
double txf_fac2(const txf_pairs *pairs);

// FB: positive if the model is too low.
double txf_fractional_bias(const txf_pairs *pairs);

// NMSE: the normalised mean square error.
double txf_nmse(const txf_pairs *pairs);

double txf_correlation(const txf_pairs *pairs);
