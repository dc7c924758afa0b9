// Kernel: arrival time, when the concentration first exceeded the threshold; 0 until then.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Exposure
#define PREVIOUS INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    float previous = load(cell, PREVIOUS, 0, 0, 0, 0), c = load(cell, CONCENTRATION, 0, 0, 0, 0);
    store(cell, 0, previous == 0.0f && c > e.threshold ? e.time : previous);
}
