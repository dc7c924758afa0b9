// Why EGL finds no GPU. It gives no reason itself, so this looks at the files that it needs.
#pragma once

#include "core/base/error.h"

// Fails with the first missing driver file or permission, and the remedy. Tests prefix all paths with `root`.
bool txf_egl_check_files(const char *root, txf_error *error);
