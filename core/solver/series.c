#include "core/solver/series.h"

#include <stdlib.h>
#include <string.h>

double *txf_series_add(txf_series *series, int64_t step, txf_error *error) {
    size_t row = series->width * sizeof *series->values;
    if (series->count == series->capacity) {
        size_t capacity = 2 * series->capacity + 1;
        int64_t *steps = reallocarray(series->steps, capacity, sizeof *steps);
        if (steps) series->steps = steps;
        double *values = steps ? reallocarray(series->values, capacity, row) : NULL;
        if (!values) {
            txf_error_set(error, TXF_NO_DEVICE, "out of host memory");
            return NULL;
        }
        series->values = values;
        series->capacity = capacity;
    }
    series->steps[series->count] = step;
    return memset(series->values + series->count++ * series->width, 0, row);
}

void txf_series_free(void *series) {
    free(((txf_series *)series)->steps);
    free(((txf_series *)series)->values);
}

double txf_series_mean(const txf_series *series, size_t column, int64_t from, int64_t to) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < series->count; i++) {
        if (series->steps[i] < from || series->steps[i] >= to) continue;
        sum += series->values[i * series->width + column];
        count++;
    }
    return sum / count;
}

int txf_sample_queue_add(txf_sample_queue *queue, const txf_series *series, int64_t step) {
    int64_t last = queue->count    ? queue->steps[queue->count - 1]
                   : series->count ? series->steps[series->count - 1]
                                   : -1;
    if (step == last) return -1;
    queue->steps[queue->count] = step;
    return queue->count++;
}
