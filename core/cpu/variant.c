// Compiled once for each variant of a kernel, with KERNEL_FILE, RUN_ROW and the variant's switches defined.
#include "core/cpu/prelude.h"

#include KERNEL_FILE

#include "core/cpu/loop.h"
