// The field files of a finished run, read for viewing. Whatever is wrong with them is TXF_BAD_INPUT.
#pragma once

#include <jansson.h>

#include "core/base/file.h"
#include "core/view/city.h"

// Start from {0}.
typedef struct txf_results {
    const char *folder;
    txf_frame frame;  // its place and heading come with the first file that is read
    double time;      // at the end, in s
    double wind_from; // NaN for no wind
    json_t *earlier_files;
    json_t *index; // of the series, or NULL
} txf_results;

bool txf_results_open(txf_results *archive, const char *folder, txf_error *error);
void txf_results_close(txf_results *archive);

// The number of files in the series, and the name and the time of one.
int txf_results_moments(const txf_results *archive);
const char *txf_results_moment(const txf_results *archive, int moment, double *time);

// `name` is that of a file in the folder.
bool txf_results_read_city(txf_results *archive, const char *name, int longest_side, txf_city *city,
                           txf_error *error);

// With a NULL quantity the scalar is 0. The caller frees the points.
bool txf_results_read_volume(txf_results *archive, const char *name, const char *quantity, int longest_side,
                             txf_volume *volume, txf_error *error);
