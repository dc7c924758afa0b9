// The field files of a finished run, read for viewing. Whatever is wrong with them is TXF_BAD_INPUT.
#pragma once

#include <jansson.h>

#include "core/base/file.h"
#include "core/view/city.h"

// Start from {0}.
typedef struct txf_archive {
    const char *folder;
    txf_frame frame;  // its place and heading come with the first file that is read
    double time;      // at the end, in s
    double wind_from; // NaN for no wind
    json_t *earlier_files;
    json_t *index; // of the series, or NULL
} txf_archive;

bool txf_archive_open(txf_archive *archive, const char *folder, txf_error *error);
void txf_archive_close(txf_archive *archive);

// The number of files in the series, and the name and the time of one.
int txf_archive_moments(const txf_archive *archive);
const char *txf_archive_moment(const txf_archive *archive, int moment, double *time);

// `name` is that of a file in the folder.
bool txf_archive_read_city(txf_archive *archive, const char *name, int longest_side, txf_city *city,
                           txf_error *error);

// With a NULL quantity the scalar is 0. The caller frees the points.
bool txf_archive_read_volume(txf_archive *archive, const char *name, const char *quantity, int longest_side,
                             txf_volume *volume, txf_error *error);
