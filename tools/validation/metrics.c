#include "tools/validation/metrics.h"

static double mean_of(const double *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum / count;
}

// The maximum error. With no pairs it is NaN, like the other metrics, so that an empty table cannot pass.
static double worst(const txf_pairs *p, bool relative) {
    double found = NAN;
    for (int i = 0; i < p->count; i++)
        found = fmax(found, fabs((p->model[i] - p->known[i]) / (relative ? p->known[i] : 1)));
    return found;
}

double txf_worst_error(const txf_pairs *p) { return worst(p, false); }
double txf_worst_relative_error(const txf_pairs *p) { return worst(p, true); }

double txf_hit_rate(const txf_pairs *p, double allowance) {
    double hits = 0;
    for (int i = 0; i < p->count; i++)
        hits += fabs(p->model[i] - p->known[i]) <= fmax(0.25 * fabs(p->known[i]), allowance);
    return hits / p->count;
}

double txf_fac2(const txf_pairs *p) {
    double hits = 0;
    for (int i = 0; i < p->count; i++)
        hits += p->model[i] / p->known[i] >= 0.5 && p->model[i] / p->known[i] <= 2;
    return hits / p->count;
}

double txf_fractional_bias(const txf_pairs *p) {
    double model = mean_of(p->model, p->count), known = mean_of(p->known, p->count);
    return 2 * (known - model) / (known + model);
}

double txf_nmse(const txf_pairs *p) {
    double squares = 0;
    for (int i = 0; i < p->count; i++) squares += pow(p->known[i] - p->model[i], 2);
    return squares / p->count / (mean_of(p->model, p->count) * mean_of(p->known, p->count));
}

double txf_correlation(const txf_pairs *p) {
    double model = mean_of(p->model, p->count), known = mean_of(p->known, p->count);
    double product = 0, squares[2] = {0};
    for (int i = 0; i < p->count; i++) {
        product += (p->model[i] - model) * (p->known[i] - known);
        squares[0] += pow(p->model[i] - model, 2);
        squares[1] += pow(p->known[i] - known, 2);
    }
    return product / sqrt(squares[0] * squares[1]);
}
