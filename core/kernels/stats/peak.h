// Kernel: the greatest mean of the concentration over a window of time. The windows follow one another, and
// the second channel has what the present one has gathered.
#include "core/kernels/common/parameters.h"

#define PARAMETERS Exposure
#define SO_FAR INPUT_0
#define CONCENTRATION INPUT_1

FN void kernel(Cell cell, Exposure e) {
    float gathered =
        e.kept * load(cell, SO_FAR, 1, 0, 0, 0) + e.share * load(cell, CONCENTRATION, 0, 0, 0, 0);
    store(cell, 0, max(load(cell, SO_FAR, 0, 0, 0, 0), gathered));
    store(cell, 1, gathered);
}
