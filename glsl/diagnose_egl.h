// Why EGL finds no GPU. It gives no reason itself, so this looks at the files that it needs.
#pragma once

#include "core/base/error.h"

// Fails with the first driver file or permission that is missing, and what to do about it. `root` stands
// before the paths in /dev, /sys, /etc and /usr: it is "" but in tests.
bool txf_egl_check_files(const char *root, txf_error *error);
