// Kernel: peak concentration, the maximum of its means over consecutive time windows. The second channel
// accumulates the current window.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Exposure
#define PREVIOUS INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    float mean = e.kept * load(cell, PREVIOUS, 1, 0, 0, 0) + e.share * load(cell, CONCENTRATION, 0, 0, 0, 0);
    store(cell, 0, max(load(cell, PREVIOUS, 0, 0, 0, 0), mean));
    store(cell, 1, mean);
}
