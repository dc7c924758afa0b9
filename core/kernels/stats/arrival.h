// Kernel: the time at which the concentration first passed the threshold, or 0 until it has.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Exposure
#define SO_FAR INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    float so_far = load(cell, SO_FAR, 0, 0, 0, 0), c = load(cell, CONCENTRATION, 0, 0, 0, 0);
    store(cell, 0, so_far == 0.0f && c > e.threshold ? e.time : so_far);
}
