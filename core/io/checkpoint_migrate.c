// Reading the headers of earlier formats.
#include <string.h>

#include "core/io/checkpoint_format.h"

// Format 1 had no spin-up, standard errors or nested levels, listed only the statistics with fields of their
// own, and had its domain only in the signature. It was voxelised by other rules, so its geometry hash is
// dropped.
static void from_format_1(json_t *header) {
    json_t *signature = json_object_get(header, "traits"), *means = json_object_get(header, "means"),
           *statistics = json_array();
    static const char *const NAMES[] = {"concentration_rms", "concentration_peak", "dosage", "arrival_time"};
    for (int i = 0; i < TXF_COUNT(NAMES); i++)
        if (json_integer_value(json_object_get(header, "records")) >> i & 1)
            json_array_append_new(statistics, json_string(NAMES[i]));
    json_object_set(header, "signature", signature);
    json_object_set_new(header, "datasets",
                        json_pack("[ssssssssssss]", "state", "concentration", "means", "variance", "peak",
                                  "dosage", "arrival", "header", "probe_steps", "probe_values", "force_steps",
                                  "force_values"));
    json_object_set_new(header, "statistics", statistics);
    json_object_set(header, "solid_hash", json_object_get(signature, "geometry"));
    json_object_del(signature, "geometry");
    json_object_set_new(header, "spin_up_s", json_real(0));
    json_object_set_new(signature, "time.spin_up", json_string("0 s"));
    json_object_set_new(header, "levels", json_array());
    json_object_set_new(signature, "domain.nest", json_string("none"));
    json_object_set_new(signature, "geometry.trees", json_string("none"));
    json_object_set_new(means, "first_batch",
                        json_integer(json_integer_value(json_object_get(means, "samples")) + 1));

    txf_frame frame;
    double cells[3], from;
    txf_signature_numbers(signature, "domain.cell", 1, &frame.cell);
    txf_signature_numbers(signature, "domain.cells", 3, cells);
    txf_signature_numbers(signature, "domain.centre", 2, frame.centre);
    txf_signature_numbers(signature, "wind.from", 1, &from);
    txf_frame_aim(&frame, from);
    json_object_set_new(header, "domain",
                        json_pack("{sf s[iii] s[ff] s[ff] s[fff]}", "cell_m", frame.cell, "cells",
                                  (int)cells[0], (int)cells[1], (int)cells[2], "centre_m", frame.centre[0],
                                  frame.centre[1], "along", frame.along[0], frame.along[1], "surroundings_m",
                                  0.0, 0.0, 0.0));
}

void txf_header_migrate(json_t *header, int format) {
    if (format < 2) from_format_1(header);
    // A case that has none of these may leave them out.
    json_object_update_missing_new(json_object_get(header, "signature"),
                                   json_pack("{ss ss ss ss}", "wind.gusts.period", "none", "gases", "none",
                                             "heat", "none", "fluid.temperature", "of no effect"));
    json_object_update_missing_new(header, json_pack("{s[]}", "scalars"));
}
