#include "tools/validation/metrics.h"

static double mean_of(const double *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum / count;
}

// With no pairs it is NaN, like the others, so that an empty table passes nothing.
static double worst(const txf_pairs *pairs, bool relative) {
    double found = NAN;
    for (int i = 0; i < pairs->count; i++)
        found = fmax(found, fabs((pairs->model[i] - pairs->known[i]) / (relative ? pairs->known[i] : 1)));
    return found;
}

double txf_worst_error(const txf_pairs *pairs) { return worst(pairs, false); }
double txf_worst_relative_error(const txf_pairs *pairs) { return worst(pairs, true); }

double txf_hit_rate(const txf_pairs *pairs, double allowance) {
    double hits = 0;
    for (int i = 0; i < pairs->count; i++)
        hits += fabs(pairs->model[i] - pairs->known[i]) <= fmax(0.25 * fabs(pairs->known[i]), allowance);
    return hits / pairs->count;
}

double txf_fac2(const txf_pairs *pairs) {
    double hits = 0;
    for (int i = 0; i < pairs->count; i++)
        hits += pairs->model[i] / pairs->known[i] >= 0.5 && pairs->model[i] / pairs->known[i] <= 2;
    return hits / pairs->count;
}

double txf_fractional_bias(const txf_pairs *pairs) {
    double model = mean_of(pairs->model, pairs->count), known = mean_of(pairs->known, pairs->count);
    return 2 * (known - model) / (known + model);
}

double txf_nmse(const txf_pairs *pairs) {
    double squares = 0;
    for (int i = 0; i < pairs->count; i++) squares += pow(pairs->known[i] - pairs->model[i], 2);
    return squares / pairs->count /
           (mean_of(pairs->model, pairs->count) * mean_of(pairs->known, pairs->count));
}

double txf_correlation(const txf_pairs *pairs) {
    double model = mean_of(pairs->model, pairs->count), known = mean_of(pairs->known, pairs->count);
    double product = 0, squares[2] = {0};
    for (int i = 0; i < pairs->count; i++) {
        product += (pairs->model[i] - model) * (pairs->known[i] - known);
        squares[0] += pow(pairs->model[i] - model, 2);
        squares[1] += pow(pairs->known[i] - known, 2);
    }
    return product / sqrt(squares[0] * squares[1]);
}
