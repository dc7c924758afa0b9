// Writing a self-contained case: in local metres, with its geometry as voxels, so that it needs no GDAL.
#pragma once

#include "core/case/case.h"

// Writes case.yaml, and voxels.h5 and profile.csv if it needs them, into a folder that exists.
// The case's tree is rewritten on the way.
bool txf_case_prepare(txf_case *c, const char *folder, txf_error *error);
